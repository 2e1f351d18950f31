#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The presentation of index sets and measured constants in diagnosis messages.
namespace plumbline::properties::diagnostics {

/// A subset of the indices 0 ... body_count - 1.
struct IndexSet {
  std::vector<std::size_t> indices;  ///< Sorted and not empty.
  std::size_t body_count = 0;
  std::optional<std::size_t> tile_size;  ///< The kernel is correct at multiples of this body count.
};

/// The subject and verb of a sentence about the set, such as "the last N mod 256 sources are" for the noun
/// "source".
std::string format_index_set(const IndexSet& set, std::string_view noun);

/// The number with the fewest significant decimal digits within `relative_tolerance` of `value`.
double find_shortest_decimal(double value, double relative_tolerance);

}  // namespace plumbline::properties::diagnostics
