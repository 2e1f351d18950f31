#pragma once

#include <cstddef>
#include <span>

#include "model/problem.hpp"

namespace plumbline::properties {

/// The precision with which results were printed to a text file, inferred from their values.
struct PrintedPrecision {
  int significant_digit_count = 0;  ///< The maximum over all values; %e and %g limit it.
  int fractional_digit_count = 0;   ///< The maximum over all values; %f limits it.

  /// The maximum error that printing can have added to `value`.
  double compute_max_error(double value) const;
};

PrintedPrecision infer_printed_precision(const Field& field, std::span<const std::size_t> targets);

}  // namespace plumbline::properties
