#pragma once

#include <cstddef>

#include "properties/validation/comparison.hpp"

// Uniform access to the outputs of a kernel, so that a hypothesis is written once for all of them. The
// potential is represented as the vector (potential, 0, 0).
namespace plumbline::properties::diagnostics {

enum class FieldOutput { acceleration, potential };

/// The output with the largest error ratio; the acceleration if nothing was compared.
FieldOutput get_worst_output(const Comparison& comparison);

Vec3 get_actual_output(const Field& field, std::size_t body, FieldOutput output);

/// The reference value, rounded to double.
Vec3 get_reference_output(const ExpectedValue& expected, FieldOutput output);

/// The actual value minus the unrounded reference value.
Vec3 compute_output_error(const Field& field, const ExpectedValue& expected, FieldOutput output);

/// The bound on the norm of that error.
double compute_output_bound(const Evaluation& evaluation, const ExpectedValue& expected, FieldOutput output);

/// The operands of the pair law for one target and one source.
struct PairOperands {
  Vec3 offset;      ///< The position of the source minus that of the target.
  double s2 = 0;    ///< The squared softened distance.
  double g = 0;     ///< The gravitational constant.
  double mass = 0;  ///< Of the source.
};

PairOperands make_pair_operands(const Body& target, const Body& source, const ForceLaw& law);

/// The source's contribution to the target's output, in double precision.
Vec3 evaluate_pair_term(const PairOperands& pair, FieldOutput output);

}  // namespace plumbline::properties::diagnostics
