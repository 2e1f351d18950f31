#pragma once

#include "simulators/cuda/runtime/scheduler.hpp"

namespace plumbline_simulator {

/// Called when the current warp has no ready lane. Completes the collectives whose members have all arrived,
/// and returns the mask of those members.
unsigned complete_collectives(Warp& warp);

inline void reset_collective(WarpCollective& collective) {
  collective.predicate_mask = 0;
  collective.intrinsic_mask = 0;
}

bool is_same_location(SourceLocation left, SourceLocation right);

}  // namespace plumbline_simulator
