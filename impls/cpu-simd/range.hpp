#pragma once

#include <plumbline/kernel.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace cpu_simd {

/// The smallest and the largest nonzero magnitude in an array.
struct MagnitudeRange {
  double min = std::numeric_limits<double>::infinity();
  double max = 0;
};

inline MagnitudeRange compute_magnitude_range(const double* values, std::uint64_t count) {
  MagnitudeRange range;
  for (std::uint64_t index = 0; index < count; ++index) {
    const double magnitude = std::abs(values[index]);
    if (magnitude > 0) range.min = std::min(range.min, magnitude);
    range.max = std::max(range.max, magnitude);
  }
  return range;
}

/// The hardware estimates reciprocal square roots only for floats. Returns a power of two that scales the
/// lengths so that every r^2 + eps^2 is a normal float, or nullopt if the problem's range is too wide.
inline std::optional<double> find_float_range_scale(const plumbline_problem& problem,
                                                    const MagnitudeRange& coordinate_range) {
  const double eps = std::sqrt(problem.eps2);
  const double max_length = std::max(coordinate_range.max, eps);
  // Two distinct coordinates differ by at least one ulp of the smaller magnitude.
  const double min_length = eps > 0 ? eps : coordinate_range.min * 0x1p-53;
  if (max_length < 0x1p-400 || max_length > 0x1p400 || min_length < max_length * 0x1p-120)
    return std::nullopt;
  // Scaled lengths lie in [2^-61, 2^63], so these mass limits keep every product a normal double.
  const MagnitudeRange mass_range = compute_magnitude_range(problem.mass, problem.n);
  if (mass_range.min < 0x1p-500 || mass_range.max > 0x1p500) return std::nullopt;
  return std::ldexp(1.0, 59 - std::ilogb(max_length));
}

}  // namespace cpu_simd
