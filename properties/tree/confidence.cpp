#include "properties/tree/confidence.hpp"

#include <numeric>
#include <vector>

namespace plumbline::properties::tree {

std::size_t compute_max_exceedance_count(std::size_t sample_count, double exceedance_probability) {
  constexpr double significance_level = 1e-6;
  // Binomial probabilities relative to the one at the mean, which cannot overflow for any sample_count.
  const auto mean = static_cast<std::size_t>(exceedance_probability * sample_count);
  const double odds = exceedance_probability / (1 - exceedance_probability);
  std::vector<double> weights(sample_count + 1);
  weights[mean] = 1;
  for (std::size_t k = mean; k < sample_count; ++k) {
    weights[k + 1] = weights[k] * odds * (sample_count - k) / (k + 1);
  }
  for (std::size_t k = mean; k > 0; --k) weights[k - 1] = weights[k] / odds * k / (sample_count - k + 1);

  const double max_tail_weight = significance_level * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t max_count = sample_count;
  double tail_weight = weights[max_count];
  while (tail_weight < max_tail_weight) tail_weight += weights[--max_count];
  return max_count;
}

}  // namespace plumbline::properties::tree
