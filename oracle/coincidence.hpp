#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "oracle/domain.hpp"
#include "oracle/equations/system.hpp"

namespace plumbline::oracle {

inline std::uint64_t hash_position(const Vec3& position) {
  std::uint64_t hash = 0;
  for (const double coordinate : {position.x, position.y, position.z}) {
    // Adding 0 converts -0 to +0. The multiplier is 2^64 divided by the golden ratio.
    hash = (std::rotl(hash, 32) ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9e3779b97f4a7c15U;
  }
  return hash;
}

using IndexPair = std::pair<std::size_t, std::size_t>;

/// Finds the first source that has the same get_position(index) as a target with a different index. It uses a
/// hash table, because with few massive bodies a sort would take longer than the force computation.
template <std::ranges::sized_range Targets, std::ranges::input_range Sources, class GetPosition>
std::optional<IndexPair> find_coincident_pair(const Targets& targets, Sources&& sources,
                                              const GetPosition& get_position) {
  constexpr std::size_t empty = SIZE_MAX;
  const int bit_count = std::bit_width(2 * std::size_t{std::ranges::size(targets)} + 1);
  std::vector<std::size_t> table(std::size_t{1} << bit_count, empty);
  const auto find_bucket = [&](std::size_t index) -> std::size_t& {
    const auto& position = get_position(index);
    std::size_t bucket = hash_position(convert_vector<double>(position)) >> (64 - bit_count);
    while (table[bucket] != empty && get_position(table[bucket]) != position)
      bucket = (bucket + 1) & (table.size() - 1);
    return table[bucket];
  };
  for (const std::size_t target : targets) find_bucket(target) = target;
  for (const std::size_t source : sources) {
    const std::size_t target = find_bucket(source);
    if (target != empty && target != source) return IndexPair{source, target};
  }
  return std::nullopt;
}

/// Finds a body that coincides with one of the targets.
template <class Coordinate, std::ranges::sized_range Targets>
std::optional<IndexPair> find_coincident_pair(const std::vector<BasicBody<Coordinate>>& bodies,
                                              const Targets& targets) {
  return find_coincident_pair(targets, std::views::iota(0UZ, bodies.size()),
                              [&](std::size_t index) -> const auto& { return bodies[index].position; });
}

/// Throws InputError with both indices if a target coincides with another body.
template <class Coordinate>
void require_distinct_positions(const std::vector<BasicBody<Coordinate>>& bodies,
                                std::span<const std::size_t> targets) {
  if (const auto pair = find_coincident_pair(bodies, targets))
    throw_coincident_bodies_error(pair->first, pair->second);
}

}  // namespace plumbline::oracle
