#include "properties/validation/comparison.hpp"

#include <cmath>

#include "properties/results/error_quantiles.hpp"

namespace plumbline::properties {
namespace {

template <class GetBound>
Comparison compare_accelerations(const Field& field, std::span<const ExpectedValue> expected_values,
                                 const GetBound& get_bound) {
  Comparison comparison;
  for (const ExpectedValue& expected : expected_values) {
    const Vec3& actual = field.acceleration[expected.body];
    const Vec3 bound = get_bound(expected);
    comparison.add("a", expected.body, expected.force.acceleration, actual, bound);
    // The strict inequality excludes an acceleration of 0.
    comparison.has_informative_force =
        comparison.has_informative_force ||
        norm(bound) < max_informative_bound_width * norm(round_to_double(expected.force.acceleration));
    if (const double scale = norm(expected.magnitude.acceleration); scale > 0) {
      const double scaled_error = norm(compute_error(actual, expected.force.acceleration)) / scale;
      comparison.sum_of_squares += scaled_error * scaled_error;
      ++comparison.sample_count;
    }
  }
  return comparison;
}

void add_potentials(const Field& field, std::span<const ExpectedValue> expected_values,
                    Comparison& comparison) {
  if (field.potential.empty()) return;
  for (const ExpectedValue& expected : expected_values)
    comparison.add_potential(expected, field.potential[expected.body]);
}

Comparison compare_net_force(const Evaluation& evaluation, const Problem& problem, const Contract& contract) {
  const double bound = compute_net_force_bound(problem, contract, evaluation.extra_relative_tolerance);
  Vec3 bounds{bound, bound, bound};
  Vector3<oracle::DoubleDouble> net_force;
  for (std::size_t i = 0; i < problem.bodies.size(); ++i) {
    const double mass = problem.bodies[i].mass;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      net_force[axis] = net_force[axis] + oracle::DoubleDouble(evaluation.field.acceleration[i][axis]) * mass;
    }
    if (!evaluation.extra_absolute_tolerance.empty()) bounds += mass * evaluation.extra_absolute_tolerance[i];
  }
  Comparison comparison;
  comparison.add("net force ", {}, {}, round_to_double(net_force), bounds);
  return comparison;
}

}  // namespace

Vec3 Evaluation::compute_acceleration_bound(const ExpectedValue& expected) const {
  const Vec3 bound = expected.bound.acceleration + extra_relative_tolerance * expected.magnitude.acceleration;
  return extra_absolute_tolerance.empty() ? bound : bound + extra_absolute_tolerance[expected.body];
}

Field normalize_conventions(Field field, const Bodies& bodies, const Contract& contract) {
  for (std::size_t i = 0; i < field.acceleration.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double& value = field.acceleration[i][axis];
      if (std::isnan(value)) continue;  // Preserves the payload that identifies an unwritten output.
      if (contract.sign == ForceSign::repulsive) value = -value;
      if (contract.returns == OutputQuantity::force) value /= bodies[i].mass;
    }
  }
  if (contract.potential_sign == PotentialSign::positive) {
    for (double& value : field.potential) value = std::isnan(value) ? value : -value;
  }
  return field;
}

void Comparison::add(std::string_view quantity, std::optional<std::size_t> body,
                     const oracle::DoubleDouble& expected, double actual, double bound) {
  const double new_ratio = compute_error_ratio(compute_error(actual, expected), bound);
  if (new_ratio <= error_ratio) return;
  error_ratio = new_ratio;
  worst_mismatch = {std::string(quantity), body, expected.hi, actual, bound};
}

void Comparison::add(std::string_view prefix, std::optional<std::size_t> body,
                     const Vector3<oracle::DoubleDouble>& expected, const Vec3& actual, const Vec3& bound) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double previous_ratio = error_ratio;
    add(prefix, body, expected[axis], actual[axis], bound[axis]);
    if (error_ratio > previous_ratio) worst_mismatch->quantity += "xyz"[axis];
  }
}

void Comparison::add_potential(const ExpectedValue& expected, double actual) {
  const double previous_ratio = error_ratio;
  add("potential", expected.body, expected.force.potential, actual, expected.bound.potential);
  if (error_ratio > previous_ratio) worst_mismatch->kind = QuantityKind::potential;
}

void Comparison::merge(const Comparison& other) {
  sum_of_squares += other.sum_of_squares;
  sample_count += other.sample_count;
  has_informative_force = has_informative_force || other.has_informative_force;
  if (other.error_ratio <= error_ratio) return;
  error_ratio = other.error_ratio;
  worst_mismatch = other.worst_mismatch;
}

Vec3 compute_cross_product_bound(const Vec3& arm, const Vec3& bound) {
  const Vec3 a = abs_components(arm);
  return {a.y * bound.z + a.z * bound.y, a.z * bound.x + a.x * bound.z, a.x * bound.y + a.y * bound.x};
}

Comparison compare_evaluation(const Evaluation& evaluation, std::span<const ExpectedValue> expected_values) {
  Comparison comparison = compare_accelerations(
      evaluation.field, expected_values,
      [&](const ExpectedValue& expected) { return evaluation.compute_acceleration_bound(expected); });
  if (comparison.is_within_bounds()) add_potentials(evaluation.field, expected_values, comparison);
  return comparison;
}

Comparison compare_with_finite_range(const Field& field) {
  Comparison comparison;
  for (std::size_t i = 0; i < field.acceleration.size(); ++i) {
    comparison.add("a", i, {}, field.acceleration[i], {HUGE_VAL, HUGE_VAL, HUGE_VAL});
  }
  for (std::size_t i = 0; i < field.potential.size(); ++i) {
    comparison.add_potential({.body = i, .bound = {.potential = HUGE_VAL}}, field.potential[i]);
  }
  return comparison;
}

Comparison compare_direct_sum(const Evaluation& evaluation, std::span<const ExpectedValue> expected_values,
                              const Problem& problem, const Contract& contract) {
  Comparison comparison = compare_evaluation(evaluation, expected_values);
  if (expected_values.size() == problem.bodies.size()) return comparison;
  if (comparison.is_within_bounds()) comparison.merge(compare_with_finite_range(evaluation.field));
  if (comparison.is_within_bounds()) comparison.merge(compare_net_force(evaluation, problem, contract));
  return comparison;
}

Comparison compare_all_outputs(const Field& field, std::span<const ExpectedValue> expected_values) {
  Comparison comparison = compare_accelerations(
      field, expected_values, [](const ExpectedValue& expected) { return expected.bound.acceleration; });
  add_potentials(field, expected_values, comparison);
  return comparison;
}

double compute_relative_error(const Vec3& actual, const oracle::Force& expected) {
  constexpr double cancellation_threshold =
      oracle::double_field_roundoffs * get_unit_roundoff(Precision::f64);
  const double acceleration = norm(round_to_double(expected.acceleration));
  const double magnitude_sum = norm(expected.magnitude);
  return compute_error_ratio(
      norm(compute_error(actual, expected.acceleration)),
      acceleration > cancellation_threshold * magnitude_sum ? acceleration : magnitude_sum);
}

std::vector<double> compute_relative_errors(const Field& field,
                                            std::span<const ExpectedValue> expected_values) {
  std::vector<double> errors;
  errors.reserve(expected_values.size());
  for (const ExpectedValue& expected : expected_values) {
    errors.push_back(compute_relative_error(field.acceleration[expected.body], expected.force));
  }
  return errors;
}

double compute_relative_bound_width(std::span<const ExpectedValue> expected_values) {
  std::vector<double> bounds, accelerations;
  for (const ExpectedValue& expected : expected_values) {
    bounds.push_back(norm(expected.bound.acceleration));
    accelerations.push_back(norm(round_to_double(expected.force.acceleration)));
  }
  const double median_acceleration = compute_error_quantiles(std::move(accelerations)).median;
  return median_acceleration > 0 ? compute_error_quantiles(std::move(bounds)).median / median_acceleration
                                 : 0;
}

bool is_bound_informative(std::span<const ExpectedValue> expected_values) {
  return compute_relative_bound_width(expected_values) <= max_informative_bound_width;
}

}  // namespace plumbline::properties
