#include "properties/diagnosis/pair_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include "properties/diagnosis/formatting.hpp"
#include "support/text.hpp"

namespace plumbline::properties::diagnostics {
namespace {

using Blocks = std::vector<PairBlock>;

std::size_t count_block_targets(const PairBlock& block) { return block.end_target - block.first_target; }
std::size_t count_block_sources(const PairBlock& block) { return block.end_source - block.first_source; }

/// The targets and sources that occur in some blocks.
struct Footprint {
  IndexSet targets;
  IndexSet sources;
  std::size_t pair_count = 0;

  /// Whether the blocks cover targets x sources, except possibly the pairs of a body with itself.
  bool is_rectangle() const {
    const std::size_t target_count = targets.indices.size();
    const std::size_t source_count = sources.indices.size();
    return pair_count > 2 && pair_count + std::min(target_count, source_count) >= target_count * source_count;
  }
};

Footprint compute_footprint(const Blocks& blocks, std::size_t body_count,
                            std::optional<std::size_t> tile_size) {
  std::set<std::size_t> targets;
  std::set<std::size_t> sources;
  std::size_t pair_count = 0;
  for (const PairBlock& block : blocks) {
    for (std::size_t i = block.first_target; i < block.end_target; ++i) targets.insert(i);
    for (std::size_t j = block.first_source; j < block.end_source; ++j) sources.insert(j);
    pair_count += count_block_pairs(block);
  }
  return {{std::vector(std::from_range, targets), body_count, tile_size},
          {std::vector(std::from_range, sources), body_count, tile_size},
          pair_count};
}

/// One index may be absent, because a body has no pair with itself.
bool covers_all_bodies(const IndexSet& set) { return set.indices.size() + 1 >= set.body_count; }

/// Whether the footprint consists of the full rows of some, but not all, targets.
bool has_only_full_rows(const Footprint& footprint) {
  return footprint.is_rectangle() && !covers_all_bodies(footprint.targets) &&
         covers_all_bodies(footprint.sources);
}

std::string format_multiplicity(int multiplicity) {
  if (multiplicity == non_integer_multiplicity) return "misread";
  if (multiplicity == 0) return "never summed";
  return multiplicity == 2 ? "summed twice" : fmt::format("summed {} times", multiplicity);
}

/// Recognizes the upper or lower triangle of the pair matrix.
std::optional<std::string> find_triangle_relation(const Blocks& blocks, std::size_t body_count) {
  const auto is_above_diagonal = [](const PairBlock& block) {
    return block.end_target <= block.first_source + 1;
  };
  const auto is_below_diagonal = [](const PairBlock& block) {
    return block.first_target + 1 >= block.end_source;
  };
  const std::size_t half_count = body_count / 2;
  if (blocks.size() <= half_count) return std::nullopt;
  if (std::ranges::all_of(blocks, is_above_diagonal) && count_block_targets(blocks.back()) > half_count) {
    return "j > i";
  }
  if (std::ranges::all_of(blocks, is_below_diagonal) && count_block_targets(blocks.front()) > half_count) {
    return "j < i";
  }
  return std::nullopt;
}

/// Recognizes single pairs on one diagonal, or on diagonals whose offsets have a common divisor.
std::optional<std::string> find_diagonal_relation(const Blocks& blocks) {
  if (blocks.size() < 3) return std::nullopt;
  std::set<long> offsets;
  long divisor = 0;
  for (const PairBlock& block : blocks) {
    if (count_block_pairs(block) > 1) return std::nullopt;
    const long offset = static_cast<long>(block.first_source) - static_cast<long>(block.first_target);
    offsets.insert(offset);
    divisor = std::gcd(divisor, offset);
  }
  if (offsets.size() == 1) return fmt::format("j = i {} {}", *offsets.begin() < 0 ? '-' : '+', divisor);
  return divisor > 1 ? std::optional(fmt::format("j = i mod {}", divisor)) : std::nullopt;
}

std::string format_rectangle(const Footprint& footprint, int multiplicity) {
  const std::string predicate = format_multiplicity(multiplicity);
  const std::string sources = format_index_set(footprint.sources, "source");
  const std::string targets = format_index_set(footprint.targets, "target");
  if (covers_all_bodies(footprint.targets)) return fmt::format("{} {}", sources, predicate);
  if (!has_only_full_rows(footprint))
    return fmt::format("{} {}, but only {} affected", sources, predicate, targets);
  if (multiplicity == 0) return targets + " given no force";
  return fmt::format("{} given a wrong force: every source is {}", targets, predicate);
}

/// Describes all of `blocks` by the multiplicity of the first.
std::string format_blocks(const Blocks& blocks, const PairMap& map, std::optional<std::size_t> tile_size) {
  const Footprint footprint = compute_footprint(blocks, map.body_count, tile_size);
  const int multiplicity = blocks[0].multiplicity;
  if (footprint.is_rectangle()) return format_rectangle(footprint, multiplicity);
  const std::string predicate = format_multiplicity(multiplicity);
  if (footprint.pair_count == 1)
    return fmt::format("one pair is {}: {}", predicate, format_first_pair(blocks[0]));
  const std::optional<std::string> relation =
      find_triangle_relation(blocks, map.body_count).or_else([&] { return find_diagonal_relation(blocks); });
  if (relation) return fmt::format("source j is {} for target i when {}", predicate, *relation);
  return fmt::format("{}{} pairs are {} at N = {}; in the first, {}", map.is_complete ? "" : "at least ",
                     footprint.pair_count, predicate, map.body_count, format_first_pair(blocks[0]));
}

struct BlockGroups {
  Blocks missing;
  Blocks repeated;
  Blocks misread;
};

FaultKind classify_block_groups(const BlockGroups& groups, std::size_t body_count) {
  if (!groups.misread.empty()) return FaultKind::misread_sources;
  if (!groups.repeated.empty()) {
    return groups.missing.empty() ? FaultKind::doubled_sources : FaultKind::misread_sources;
  }
  const Footprint footprint = compute_footprint(groups.missing, body_count, std::nullopt);
  const bool skips_targets = has_only_full_rows(footprint) && footprint.sources.indices.size() == body_count;
  return skips_targets ? FaultKind::unwritten_targets : FaultKind::missing_sources;
}

}  // namespace

std::size_t count_block_pairs(const PairBlock& block) {
  return count_block_targets(block) * count_block_sources(block);
}

IndexPair get_first_pair(const PairBlock& block) {
  IndexPair pair{block.first_target, block.first_source};
  if (pair.target == pair.source) ++(count_block_targets(block) > 1 ? pair.target : pair.source);
  return pair;
}

std::string format_first_pair(const PairBlock& block) {
  const auto [target, source] = get_first_pair(block);
  if (block.multiplicity == 0) return fmt::format("body {} is missing source {}", target, source);
  if (block.multiplicity == non_integer_multiplicity)
    return fmt::format("body {} misreads source {}", target, source);
  return fmt::format("body {} sums source {} {} times", target, source, block.multiplicity);
}

Diagnosis classify_pair_map(const PairMap& map, std::optional<std::size_t> tile_size) {
  BlockGroups groups;
  for (const PairBlock& block : map.blocks) {
    const bool is_misread = block.multiplicity == non_integer_multiplicity;
    (block.multiplicity == 0 ? groups.missing
     : is_misread            ? groups.misread
                             : groups.repeated)
        .push_back(block);
  }
  std::vector<std::string> clauses;
  for (const Blocks* blocks : {&groups.missing, &groups.repeated, &groups.misread}) {
    if (!blocks->empty()) clauses.push_back(format_blocks(*blocks, map, tile_size));
  }
  return {.fault = classify_block_groups(groups, map.body_count),
          .message = join_strings(clauses, ", and "),
          .pair_map_body_count = map.body_count,
          .pair_map = map.blocks};
}

}  // namespace plumbline::properties::diagnostics
