#pragma once

#include "plumbline/core/problem.hpp"

namespace plumbline::properties {

/// Upper bounds on sums over all ordered pairs of distinct bodies, where s is the softened distance.
struct PairSumBounds {
  double force = 0;     ///< Of G m m' / s^2.
  double gradient = 0;  ///< Of 2 G m m' / s^3.
};

/// Takes O(N log N) time. Bodies may coincide only if eps2 > 0.
PairSumBounds compute_pair_sum_bounds(const Problem& problem);

}  // namespace plumbline::properties
