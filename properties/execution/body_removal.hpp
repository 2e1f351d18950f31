#pragma once

#include <cstddef>
#include <cstdint>

#include "plumbline/core/bodies.hpp"

// Shrinks a failing input by removing contiguous ranges of bodies, as in delta debugging.
namespace plumbline::properties {

struct BodyRange {
  std::size_t first = 0;
  std::size_t length = 0;
};

inline void erase_body_range(Bodies& bodies, const BodyRange& range) {
  const auto first = bodies.begin() + static_cast<std::ptrdiff_t>(range.first);
  bodies.erase(first, first + static_cast<std::ptrdiff_t>(range.length));
}

struct BodyRemovalConfig {
  bool starts_at_end = false;   ///< Tries the last range first, which preserves the other bodies' indices.
  std::size_t granularity = 1;  ///< Every range length is a multiple of this.
  std::size_t max_rejections_per_length = SIZE_MAX;
  std::size_t max_attempt_count = SIZE_MAX;
};

/// Tries ranges of half the bodies, then of a quarter, and so on. If the input still fails without `range`,
/// `try_removal(range)` must update `bodies` and return true.
template <class TryRemoval>
void minimize_bodies(const Bodies& bodies, const BodyRemovalConfig& config, TryRemoval try_removal) {
  const auto halve_length = [&](std::size_t length) {
    return length / config.granularity / 2 * config.granularity;
  };
  std::size_t attempt_count = 0;
  for (std::size_t length = halve_length(bodies.size()); length > 0; length = halve_length(length)) {
    for (std::size_t rejection_count = 0; rejection_count < config.max_rejections_per_length;) {
      const std::size_t offset = rejection_count * length;
      if (offset + length > bodies.size()) break;
      if (attempt_count++ == config.max_attempt_count) return;
      const std::size_t first = config.starts_at_end ? bodies.size() - offset - length : offset;
      if (!try_removal(BodyRange{first, length})) ++rejection_count;
    }
  }
}

}  // namespace plumbline::properties
