#include "plumbline/core/random.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace plumbline {

Random::Random(std::uint64_t seed, std::string_view stream, std::uint64_t index) {
  std::vector<std::uint64_t> seed_words{seed, seed >> 32, index, index >> 32};
  seed_words.insert(seed_words.end(), stream.begin(), stream.end());
  std::seed_seq sequence(seed_words.begin(), seed_words.end());
  engine_.seed(sequence);
}

double Random::sample_uniform(double low, double high) {
  return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
}

double Random::sample_log_uniform(int low_exponent, int high_exponent) {
  const int exponent = low_exponent + static_cast<int>(sample_index(high_exponent - low_exponent));
  return std::ldexp(1 + static_cast<double>(engine_() >> 12) * 0x1p-52, exponent);
}

Vec3 Random::sample_unit_ball() {
  while (true) {
    const Vec3 point{sample_uniform(-1, 1), sample_uniform(-1, 1), sample_uniform(-1, 1)};
    if (dot(point, point) < 1) return point;
  }
}

Vec3 Random::sample_unit_vector() {
  const Vec3 point = sample_unit_ball();
  return 1 / norm(point) * point;
}

std::vector<std::size_t> Random::sample_permutation(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::ranges::iota(order, 0);
  for (std::size_t remaining = count; remaining > 1; --remaining)
    std::swap(order[remaining - 1], order[sample_index(remaining)]);
  return order;
}

}  // namespace plumbline
