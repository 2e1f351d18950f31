#include "properties/inputs/pair_coverage.hpp"

#include <algorithm>
#include <cmath>

#include "plumbline/core/random.hpp"

#include "oracle/equations/pair_law.hpp"

namespace plumbline::properties {
namespace {

/// Assigns the points of a Fibonacci spiral in random order. The azimuth comes from a recurrence, because
/// libm's sine differs between CPUs.
void distribute_on_sphere(std::span<Body> bodies, double radius, Random& random) {
  constexpr double golden_angle_cos = -0.7373688780783197;
  constexpr double golden_angle_sin = 0.6754902942615238;
  const std::vector<std::size_t> order = random.sample_permutation(bodies.size());
  double azimuth_cos = 0.6;
  double azimuth_sin = 0.8;
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const double z = 1 - (2 * static_cast<double>(k) + 0.9) / bodies.size();
    const double xy_radius = std::sqrt(1 - z * z);
    bodies[order[k]].position = radius * Vec3{xy_radius * azimuth_cos, xy_radius * azimuth_sin, z};
    const double next_cos = azimuth_cos * golden_angle_cos - azimuth_sin * golden_angle_sin;
    azimuth_sin = azimuth_sin * golden_angle_cos + azimuth_cos * golden_angle_sin;
    azimuth_cos = next_cos;
  }
}

}  // namespace

Problem make_pair_coverage_problem(const PairCoverageConfig& config, const Contract& contract) {
  Random random(0, "census", config.body_count);
  // The radius must be large compared with a fixed softening length.
  const double radius = std::max(1.0, 8 * std::sqrt(contract.fixed_eps2.value_or(0)));
  // The masses must be small enough that a step of a fixed length barely moves the bodies.
  const double dt = contract.fixed_dt.value_or(0);
  const double mass = std::clamp(0x1p-20 / (dt * dt), 0x1p-16, 1.0);
  Problem problem{.bodies = Bodies(config.body_count),
                  .law = {.g = random.sample_uniform(1.1, 1.9),
                          .eps2 = config.is_softened ? random.sample_log_uniform(-8, -7) : 0},
                  .potential_requested = config.potential_requested};
  const std::span sources = std::span(problem.bodies).first(config.source_count);
  distribute_on_sphere(sources, radius, random);
  distribute_on_sphere(std::span(problem.bodies).subspan(config.source_count), 3 * radius, random);
  // Unequal masses detect a kernel that reads the mass at the wrong index.
  for (Body& source : sources) source.mass = mass * random.sample_uniform(1, 1.125);
  return problem;
}

std::size_t estimate_max_source_count(const Contract& contract) {
  // With k sources and c unit roundoffs u per term, the bound is about (c + k) u k times a typical term. The
  // result solves (c + k) u k = max_bound_per_term, whose value is empirical.
  constexpr double max_bound_per_term = 0.066;
  const double c = count_acceleration_roundoffs(contract);
  const double limit = max_bound_per_term / get_unit_roundoff(get_working_precision(contract));
  return std::max<std::size_t>(1, 2 * limit / (c + std::sqrt(c * c + 4 * limit)));
}

std::size_t count_certified_targets(const Problem& problem, std::size_t source_count,
                                    std::span<const ExpectedValue> expected_values) {
  double min_mass = HUGE_VAL;
  double max_radius = 0;
  for (const Body& source : std::span(problem.bodies).first(source_count)) {
    min_mass = std::min(min_mass, source.mass);
    max_radius = std::max(max_radius, norm(source.position));
  }
  const auto compute_term = [&](double distance) {
    return oracle::compute_pair_field({distance, 0, 0}, min_mass, problem.law).acceleration.x;
  };
  // A lower bound on the distance between two points of the spiral.
  const double min_distance = max_radius / std::sqrt(static_cast<double>(source_count));
  return std::ranges::count_if(expected_values, [&](const ExpectedValue& expected) {
    const double max_distance = norm(problem.bodies[expected.body].position) + max_radius;
    // The term is unimodal in the distance, so its minimum over an interval is at an endpoint.
    const double min_term = std::min(compute_term(min_distance), compute_term(max_distance));
    // If its norm exceeds twice that of the bound, one of its components exceeds twice the bound's.
    return min_term > 2 * norm(expected.bound.acceleration);
  });
}

Problem rotate_body_indices(Problem problem, std::size_t shift) {
  Bodies& bodies = problem.bodies;
  std::ranges::rotate(bodies, bodies.end() - static_cast<std::ptrdiff_t>(shift % bodies.size()));
  return problem;
}

std::vector<ExpectedValue> rotate_body_indices(std::vector<ExpectedValue> expected_values, std::size_t shift,
                                               std::size_t body_count) {
  for (ExpectedValue& expected : expected_values) expected.body = (expected.body + shift) % body_count;
  return expected_values;
}

}  // namespace plumbline::properties
