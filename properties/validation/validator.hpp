#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/softened/law.hpp"
#include "properties/results/check_result.hpp"
#include "properties/results/error_quantiles.hpp"

// Validates a field that an external program has stored; see docs/judge.md.
namespace plumbline::properties {

/// A program's input, its declared arithmetic and its output.
struct ValidationInput {
  const Problem& problem;  ///< `law` below replaces its force law.
  oracle::SoftenedLaw law;
  const Field& field;  ///< One element per body.
  Precision precision = Precision::f64;
  double rsqrt_ulps = 2;
};

/// Upper limits on the quantiles of |da| / |a|. If none is set, the derived bound of a direct sum applies.
struct ErrorThresholds {
  std::optional<double> median, p99, max;

  bool is_any_set() const { return median || p99 || max; }
};

struct ValidationOptions {
  ErrorThresholds thresholds;
  std::optional<std::size_t>
      target_count;  ///< By default all bodies up to N = 32768, and at least 1000 above.
  std::uint64_t seed = 0;
};

struct ValidationReport {
  Verdict verdict = Verdict::pass;
  std::string reason;
  std::vector<std::string> explanations;  ///< Possible causes of the error.

  std::size_t target_count = 0;
  Precision input_precision = Precision::f64;  ///< The bodies were rounded to it for the reference.
  bool is_reference_double_double = false;     ///< Otherwise it was summed in compensated double precision.
  ErrorQuantiles errors;                       ///< Of |da| / |a|.
  std::size_t worst_body_index = 0;
  std::optional<ErrorQuantiles> potential_errors;

  std::optional<Mismatch> worst_mismatch;  ///< Relative to its bound; absent if thresholds apply.
};

/// Throws InputError if the field's size differs from the body count or an option is out of range.
ValidationReport validate_field(const ValidationInput& input, const ValidationOptions& options = {});

}  // namespace plumbline::properties
