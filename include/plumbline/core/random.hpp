#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

#include "plumbline/core/vector3.hpp"

namespace plumbline {

/// A seeded generator whose output is bit-identical on every machine. It uses only correctly rounded
/// operations, because the standard distributions and libm's functions vary between platforms.
class Random {
 public:
  /// Generators with the same seed are independent if `stream` or `index` differs.
  explicit Random(std::uint64_t seed, std::string_view stream = {}, std::uint64_t index = 0);

  std::uint64_t next_u64() { return engine_(); }

  /// Returns a random integer in [0, count).
  std::size_t sample_index(std::size_t count) { return engine_() % count; }

  /// Returns a uniformly distributed value in [low, high).
  double sample_uniform(double low = 0, double high = 1);

  /// Returns a value in [2^low_exponent, 2^high_exponent), with a uniform exponent and a uniform 52-bit
  /// significand.
  double sample_log_uniform(int low_exponent, int high_exponent);

  Vec3 sample_unit_ball();
  Vec3 sample_unit_vector();

  /// The indices 0 ... count - 1 in random order.
  std::vector<std::size_t> sample_permutation(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace plumbline
