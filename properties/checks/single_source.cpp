// The checks `one-source` and `root`. With a single source, each output is one pair term.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/checks/checks.hpp"
#include "properties/inputs/generators.hpp"
#include "properties/inputs/rsqrt_accuracy.hpp"

namespace plumbline::properties::checks {
namespace {

/// With fixed_mass every body is a source, so only N = 2 gives each target a single source.
std::size_t choose_body_count(const CheckContext& context) {
  return context.get_domain().round_body_count(context.get_contract().fixed_mass ? 2 : 96);
}

std::size_t choose_launch_count(const CheckContext& context) {
  return context.get_domain().limit_case_count(context.get_config().thorough ? 480 : 48);
}

/// The number of binary exponents of distance that one launch covers.
constexpr int exponents_per_launch = 20;

/// A unit mass and massless targets, at distances whose binary exponents are evenly spaced from
/// `min_exponent` on.
Problem generate_single_source(std::size_t body_count, const Vec3& source_position, int min_exponent,
                               Random& random) {
  const std::vector<std::size_t> order = random.sample_permutation(body_count);
  Problem problem{.bodies = Bodies(body_count)};
  problem.bodies[order[0]] = {.position = source_position, .mass = 1};
  for (std::size_t k = 1; k < body_count; ++k) {
    const int exponent = min_exponent + static_cast<int>((k - 1) * exponents_per_launch / body_count);
    problem.bodies[order[k]].position = source_position + sample_offset(exponent, exponent + 1, random);
  }
  return problem;
}

void sweep_magnitudes(CheckContext& context, const ExponentRange& range) {
  const std::size_t launch_count = choose_launch_count(context);
  const auto interpolate_exponent = [&](int low, int high, std::size_t index) {
    return low + static_cast<int>((high - low) * index / std::max<std::size_t>(launch_count - 1, 1));
  };
  // The tracer masses that replace forbidden zeros occupy the lower part of the range.
  const int min_mass_exponent = context.get_domain().allows_massless() ? range.min_mass_exponent : 0;
  const std::vector<std::size_t> mass_order = context.make_random().sample_permutation(launch_count);
  for (std::size_t launch = 0; launch < launch_count; ++launch) {
    Random random = context.make_random(launch + 1);
    const int min_exponent =
        interpolate_exponent(1 - range.distance, range.distance - exponents_per_launch, launch);
    const int max_exponent = min_exponent + exponents_per_launch;
    const int mass_exponent =
        interpolate_exponent(min_mass_exponent, range.max_mass_exponent - 1, mass_order[launch]);
    const Vec3 source_position =
        launch % 4 < 2 ? Vec3{} : sample_offset(min_exponent, min_exponent + 8, random);
    Problem problem =
        generate_single_source(choose_body_count(context), source_position, min_exponent, random);
    problem = scale_problem(problem, 1, random.sample_log_uniform(mass_exponent, mass_exponent + 1));
    problem.law.g = random.sample_log_uniform(-range.g, range.g);
    problem.law.eps2 = launch % 2 == 0 ? 0 : random.sample_log_uniform(2 * min_exponent, 2 * max_exponent);
    problem.potential_requested = launch % 3 != 0;
    context.expect_forces(problem);
  }
}

/// Pairs at the limits of the safe range. The sixth power limits the distance, and the products limit the
/// mass.
void check_extreme_pairs(CheckContext& context, const ExponentRange& range) {
  Random random = context.make_random();
  const double min_distance = std::ldexp(1.1, -range.distance - 2);
  const double max_distance = std::ldexp(1.8, range.distance + 1);
  const double min_mass = std::ldexp(1.3, 2 * range.min_mass_exponent + 4);
  const double max_mass = std::ldexp(1.3, 2 * range.max_mass_exponent + 8);
  for (const auto& [distance, mass] :
       {std::pair{min_distance, 1.3}, {max_distance, 1.3}, {1.3, min_mass}, {1.3, max_mass}}) {
    for (const double eps : {0.0, 1.05 * distance}) {
      const Vec3 target_position = (eps > 0 ? distance / 4 : distance) * random.sample_unit_vector();
      Problem problem{.bodies = {{.mass = mass}, {.position = target_position}},
                      .law = {.g = random.sample_uniform(1, 2), .eps2 = eps * eps}};
      context.expect_forces(problem);
      problem.potential_requested = true;
      context.expect_forces(problem);
    }
  }
}

}  // namespace

void check_single_source(CheckContext& context) {
  const ExponentRange range = get_exponent_range(get_coarsest_precision(context.get_contract()));
  sweep_magnitudes(context, range);
  check_extreme_pairs(context, range);
  context.record_rms_error("rms_term_error");
}

void check_rsqrt_accuracy(CheckContext& context) {
  const Contract& contract = context.get_contract();
  const Precision precision = get_coarsest_precision(contract);
  const std::size_t body_count = choose_body_count(context);
  const std::size_t launch_count = choose_launch_count(context);
  double max_ulps = 0;
  for (std::size_t launch = 0; launch < launch_count; ++launch) {
    Random random = context.make_random(launch);
    Problem grid_problem = make_integer_grid_problem(body_count, get_working_precision(contract), random);
    grid_problem.law.eps2 = launch % 2 == 0 ? 0 : 0.25;
    grid_problem.potential_requested = launch % 4 < 2;
    const std::optional<Problem> problem = context.adapt_problem(grid_problem);
    const std::optional<TestCaseResult> result =
        problem ? context.expect_test_case({.problem = *problem}) : std::nullopt;
    if (!result) continue;
    max_ulps = std::max(max_ulps, measure_rsqrt_ulps(*problem, result->evaluation.field,
                                                     context.get_expected_field(*problem), precision));
  }
  context.record_rms_error("rms_root_error");
  if (contract.fixed_mass && body_count > 2) return;  // The outputs are sums of several terms.
  context.get_result().measurements.push_back({"root_ulps", max_ulps});
  context.get_result().detail = fmt::format(
      "the error of the reciprocal square root, including the subsequent products, is up to {:.1f} ulps of "
      "{}; "
      "rsqrt_ulps = {}",
      max_ulps, precision, contract.rsqrt_ulps);
}

}  // namespace plumbline::properties::checks
