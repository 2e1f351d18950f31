#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "properties/diagnosis/pair_map.hpp"

// Recognizes and describes the pattern of the wrong pairs in a pair map.
namespace plumbline::properties::diagnostics {

struct IndexPair {
  std::size_t target = 0;
  std::size_t source = 0;
};

std::size_t count_block_pairs(const PairBlock& block);

/// The block's first pair whose target and source differ.
IndexPair get_first_pair(const PairBlock& block);

/// For example "body 0 is missing source 256".
std::string format_first_pair(const PairBlock& block);

/// The fault kind and message for a map with at least one block. The kernel is correct at multiples of
/// `tile_size`, if given.
Diagnosis classify_pair_map(const PairMap& map, std::optional<std::size_t> tile_size);

}  // namespace plumbline::properties::diagnostics
