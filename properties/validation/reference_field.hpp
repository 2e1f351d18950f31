#pragma once

#include <vector>

#include "oracle/softened/field.hpp"
#include "properties/bounds/force_bounds.hpp"
#include "properties/validation/validator.hpp"

namespace plumbline::properties {

/// The oracle's field at the targets of a validation.
struct ReferenceField {
  std::vector<std::size_t> targets;
  std::vector<oracle::TermSums> sums;  ///< One element per target.
  bool is_double_double = false;
};

/// Sums in compensated double precision.
ReferenceField compute_reference_field(const ValidationInput& input, std::vector<std::size_t> targets);

/// Recomputes the field in double-double, unless that exceeds the work budget.
void refine_reference_field(const ValidationInput& input, ReferenceField& reference);

/// The bounds of a direct sum in any order, for each target.
std::vector<ExpectedValue> compute_direct_sum_bounds(const ValidationInput& input,
                                                     const ReferenceField& reference);

/// compute_relative_error for each target.
std::vector<double> compute_relative_errors(const Field& field, const ReferenceField& reference);

}  // namespace plumbline::properties
