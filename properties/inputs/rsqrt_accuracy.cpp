#include "properties/inputs/rsqrt_accuracy.hpp"

#include <algorithm>
#include <cmath>

namespace plumbline::properties {

Problem make_integer_grid_problem(std::size_t body_count, Precision precision, Random& random) {
  const double half_width = precision == Precision::f32 ? 1023 : 0x1p24 - 1;
  // Scales the distances to about 1 and varies the parity of their exponents, on which a square root depends.
  const double spacing = std::ldexp(1, static_cast<int>(random.sample_index(4)) - std::ilogb(half_width));
  const auto sample_coordinate = [&] {
    return spacing * std::trunc(random.sample_uniform(-half_width, half_width));
  };
  Problem problem{.bodies = {{.mass = 1}}};
  while (problem.bodies.size() < body_count) {
    problem.bodies.push_back({.position = {sample_coordinate(), sample_coordinate(), sample_coordinate()}});
  }
  return problem;
}

double measure_rsqrt_ulps(const Problem& problem, const Field& field,
                          std::span<const ExpectedValue> expected_values, Precision precision) {
  double max_ulps = 0;
  for (const ExpectedValue& expected : expected_values) {
    if (expected.body == 0) continue;
    const Vec3 reference = round_to_double(expected.force.acceleration);
    const Vec3 error = compute_error(field.acceleration[expected.body], expected.force.acceleration);
    // The acceleration is proportional to the cube of the reciprocal square root.
    const double relative_error = std::abs(dot(error, reference)) / dot(reference, reference) / 3;
    const Vec3 offset = problem.bodies[expected.body].position - problem.bodies[0].position;
    const double rsqrt = 1 / std::sqrt(dot(offset, offset) + problem.law.eps2);
    const double ulp = std::ldexp(2 * get_unit_roundoff(precision), std::ilogb(rsqrt));
    max_ulps = std::max(max_ulps, relative_error * rsqrt / ulp);
  }
  return max_ulps;
}

}  // namespace plumbline::properties
