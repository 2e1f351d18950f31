#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "oracle/equations/system.hpp"

namespace plumbline::oracle {

template <class Coordinate>
struct Source {
  std::array<Coordinate, 3> position;
  Coordinate mass;
};

template <class Coordinate>
struct Target {
  std::array<Coordinate, 3> position;
  double source_index = -1;  ///< The target's own index among the sources, or -1 if it is not a source.
};

/// The maximum target count of one sum_pair_terms call. It is large enough to amortize reading the sources
/// from memory.
inline constexpr std::size_t targets_per_batch = 64;

/// Sums compute_pair_terms in double-double, without the factor G, for at most targets_per_batch targets.
/// Each target has its own lane and adds the sources in order, so its result is independent of other targets.
void sum_pair_terms(std::span<const Source<double>> sources, const DoubleDouble& eps2,
                    std::span<const Target<double>> targets, std::span<Force> sums);
void sum_pair_terms(std::span<const Source<DoubleDouble>> sources, const DoubleDouble& eps2,
                    std::span<const Target<DoubleDouble>> targets, std::span<Force> sums);

}  // namespace plumbline::oracle
