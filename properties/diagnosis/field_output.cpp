#include "properties/diagnosis/field_output.hpp"

#include <cmath>

#include "oracle/equations/pair_law.hpp"

namespace plumbline::properties::diagnostics {

FieldOutput get_worst_output(const Comparison& comparison) {
  const bool is_potential = comparison.worst_mismatch && comparison.worst_mismatch->is_potential();
  return is_potential ? FieldOutput::potential : FieldOutput::acceleration;
}

Vec3 get_actual_output(const Field& field, std::size_t body, FieldOutput output) {
  return output == FieldOutput::potential ? Vec3{field.potential[body]} : field.acceleration[body];
}

Vec3 get_reference_output(const ExpectedValue& expected, FieldOutput output) {
  if (output == FieldOutput::potential) return {expected.force.potential.hi};
  return round_to_double(expected.force.acceleration);
}

Vec3 compute_output_error(const Field& field, const ExpectedValue& expected, FieldOutput output) {
  if (output == FieldOutput::potential) {
    return {compute_error(field.potential[expected.body], expected.force.potential)};
  }
  return compute_error(field.acceleration[expected.body], expected.force.acceleration);
}

double compute_output_bound(const Evaluation& evaluation, const ExpectedValue& expected, FieldOutput output) {
  return output == FieldOutput::potential ? expected.bound.potential
                                          : norm(evaluation.compute_acceleration_bound(expected));
}

PairOperands make_pair_operands(const Body& target, const Body& source, const ForceLaw& law) {
  const Vec3 offset = source.position - target.position;
  return {.offset = offset, .s2 = dot(offset, offset) + law.eps2, .g = law.g, .mass = source.mass};
}

Vec3 evaluate_pair_term(const PairOperands& pair, FieldOutput output) {
  const oracle::RadialFactors<double> factors = oracle::compute_plummer_factors(pair.g * pair.mass, pair.s2);
  return output == FieldOutput::potential ? Vec3{-factors.potential} : factors.force * pair.offset;
}

}  // namespace plumbline::properties::diagnostics
