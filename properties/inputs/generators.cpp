#include "properties/inputs/generators.hpp"

#include <cmath>

#include "model/initial_conditions.hpp"

namespace plumbline::properties {
namespace {

Bodies generate_cluster(std::size_t body_count, Random& random) {
  Bodies bodies = plummer_sphere(body_count, random);
  for (Body& body : bodies) body.mass *= random.sample_log_uniform(-2, 2);
  return bodies;
}

/// The lattice spacing is a power of two, so coordinate differences are exact and many of them are 0.
Bodies generate_lattice(std::size_t body_count, Random& random) {
  std::size_t side_count = 1;
  while (side_count * side_count * side_count < body_count) side_count *= 2;
  Bodies bodies = make_cubic_lattice(side_count, random.sample_log_uniform(-6, 0));
  bodies.resize(body_count);
  return bodies;
}

Bodies generate_line(std::size_t body_count, Random& random) {
  Bodies bodies = generate_cluster(body_count, random);
  Vec3 direction = random.sample_unit_vector();
  if (random.sample_index(2) == 0) {
    direction = {};
    direction[random.sample_index(3)] = 1;
  }
  const std::vector<std::size_t> order = random.sample_permutation(body_count);
  for (std::size_t i = 0; i < body_count; ++i) {
    bodies[i].position = (order[i] + random.sample_uniform(0, 0.5)) / body_count * direction;
  }
  return bodies;
}

Bodies generate_bodies(SystemFamily family, std::size_t body_count, Precision precision, Random& random) {
  if (family == SystemFamily::lattice) return generate_lattice(body_count, random);
  if (family == SystemFamily::line) return generate_line(body_count, random);
  if (family == SystemFamily::clumps) return make_clumps(body_count, random);
  const bool is_f64 = precision == Precision::f64;
  Bodies bodies = generate_cluster(body_count, random);
  const Vec3 offset = sample_offset(is_f64 ? 16 : 6, is_f64 ? 30 : 11, random);
  const std::vector<std::size_t> order = random.sample_permutation(body_count);
  for (std::size_t k = 0; k < body_count; ++k) {
    Body& body = bodies[order[k]];
    const Vec3 partner_position = bodies[order[k - k % 2]].position;
    if (family == SystemFamily::binaries && k % 2 == 1) {
      body.position = partner_position + sample_offset(is_f64 ? -40 : -16, -6, random);
    }
    if (family == SystemFamily::coincident && k % 4 == 1) body.position = partner_position;
    if (family == SystemFamily::off_origin) body.position += offset;
    if (family == SystemFamily::mass_ratios) {
      body.mass = random.sample_log_uniform(is_f64 ? -90 : -32, is_f64 ? 30 : 8);
    }
    if (family == SystemFamily::massless && k % 2 == 1) body.mass = 0;
  }
  return bodies;
}

}  // namespace

Problem generate_problem(const GeneratorConfig& config, Precision precision, Random& random) {
  Problem problem{.bodies = generate_bodies(config.family, config.body_count, precision, random),
                  .law = {.g = random.sample_log_uniform(-3, 3)},
                  .potential_requested = config.potential_requested};
  if (config.is_softened || config.family == SystemFamily::coincident) {
    problem.law.eps2 = random.sample_log_uniform(-20, 0);
  }
  return problem;
}

Problem make_nominal_problem(std::size_t body_count, Random& random) {
  Problem problem{.law = {.g = random.sample_uniform(1.5, 1.9), .eps2 = random.sample_uniform(0.15, 0.2)}};
  for (std::size_t i = 0; i < body_count; ++i) {
    problem.bodies.push_back({.position = random.sample_unit_ball(),
                              .velocity = random.sample_unit_ball(),
                              .mass = random.sample_uniform(1.1, 3)});
  }
  return problem;
}

Problem make_nominal_step_problem(std::size_t body_count, Random& random) {
  return scale_problem(make_nominal_problem(body_count, random), 1, 1.0 / body_count);
}

Vec3 sample_offset(int low_exponent, int high_exponent, Random& random) {
  // A separate statement fixes the order of the draws; the evaluation order of operands is unspecified.
  const Vec3 direction = random.sample_unit_vector();
  return random.sample_log_uniform(low_exponent, high_exponent) * direction;
}

Problem scale_problem(Problem problem, double length_factor, double mass_factor) {
  for (Body& body : problem.bodies) {
    body.position = length_factor * body.position;
    body.mass *= mass_factor;
  }
  problem.law.eps2 *= length_factor * length_factor;
  return problem;
}

Problem translate_problem(Problem problem, const Vec3& offset) {
  for (Body& body : problem.bodies) body.position += offset;
  return problem;
}

}  // namespace plumbline::properties
