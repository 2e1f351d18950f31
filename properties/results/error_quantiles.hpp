#pragma once

#include <algorithm>
#include <vector>

namespace plumbline {

/// Quantiles of a relative error, usually |da| / |a|, over a set of bodies.
struct ErrorQuantiles {
  double median = 0;
  double p99 = 0;
  double max = 0;
};

/// Each quantile is an element of `errors`, which must not contain NaN. An empty input gives zeros.
inline ErrorQuantiles compute_error_quantiles(std::vector<double> errors) {
  if (errors.empty()) return {};
  std::ranges::sort(errors);
  return {errors[errors.size() / 2], errors[errors.size() * 99 / 100], errors.back()};
}

}  // namespace plumbline
