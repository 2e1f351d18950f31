#pragma once

#include "model/kernel.hpp"
#include "properties/bounds/force_bounds.hpp"

// A system in which every pair term exceeds the rounding error bound, so that one missing or repeated term
// causes a failure. The sources are evenly distributed over the unit sphere, and the other bodies are
// massless, on a sphere of radius 3.
namespace plumbline::properties {

struct PairCoverageConfig {
  std::size_t body_count = 1;
  std::size_t source_count = 1;  ///< The sources are the bodies 0 ... source_count - 1.
  bool is_softened = false;
  bool potential_requested = false;
};

Problem make_pair_coverage_problem(const PairCoverageConfig& config, const Contract& contract);

/// The largest source count at which every pair term is likely to exceed the contract's error bound.
std::size_t estimate_max_source_count(const Contract& contract);

/// The number of targets that are guaranteed to fail if the term of any one source is omitted or doubled.
std::size_t count_certified_targets(const Problem& problem, std::size_t source_count,
                                    std::span<const ExpectedValue> expected_values);

/// Moves the body at index i to index (i + shift) mod N.
Problem rotate_body_indices(Problem problem, std::size_t shift);
std::vector<ExpectedValue> rotate_body_indices(std::vector<ExpectedValue> expected_values, std::size_t shift,
                                               std::size_t body_count);

}  // namespace plumbline::properties
