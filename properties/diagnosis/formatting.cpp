#include "properties/diagnosis/formatting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/text_decoding.hpp"

namespace plumbline::properties::diagnostics {

std::string format_index_set(const IndexSet& set, std::string_view noun) {
  const auto& [indices, body_count, tile_size] = set;
  const std::size_t index_count = indices.size();
  const std::size_t first = indices.front();
  const std::size_t last = indices.back();
  const bool is_contiguous = last - first + 1 == index_count;
  if (is_contiguous && last == body_count - 1) {
    if (tile_size && index_count == body_count % *tile_size) {
      return fmt::format("the last N mod {} {}s are", *tile_size, noun);
    }
    if (index_count == body_count) return fmt::format("all {}s are", noun);
    if (index_count == 1) return fmt::format("the last {} ({} of N = {}) is", noun, last, body_count);
    return fmt::format("the last {} {}s (from {} on, of N = {}) are", index_count, noun, first, body_count);
  }
  if (index_count == 1) return fmt::format("{} {} is", noun, first);
  if (index_count == 2) return fmt::format("{}s {} and {} are", noun, first, last);
  if (is_contiguous) {
    if (first == 0 && index_count == body_count - 1) return fmt::format("all {}s but the last are", noun);
    return fmt::format("{}s {} to {} are", noun, first, last);
  }
  const std::size_t stride = indices[1] - first;
  const auto has_other_stride = [stride](std::size_t index, std::size_t next) {
    return next - index != stride;
  };
  if (std::ranges::adjacent_find(indices, has_other_stride) == indices.end()) {
    return fmt::format("{}s whose index is {} mod {} are", noun, first % stride, stride);
  }
  return fmt::format("{} {}s ({}, {}, ... {}) are", index_count, noun, first, indices[1], last);
}

double find_shortest_decimal(double value, double relative_tolerance) {
  for (int decimal_count = 0; decimal_count < std::numeric_limits<double>::max_digits10; ++decimal_count) {
    const double candidate = parse_number<double>(fmt::format("{:.{}e}", value, decimal_count)).value_or(0);
    if (std::abs(candidate - value) <= relative_tolerance * std::abs(value)) return candidate;
  }
  return value;
}

}  // namespace plumbline::properties::diagnostics
