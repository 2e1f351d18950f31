#pragma once

#include <array>

#include "simulators/cuda/include/plumbline_simulator/launch.hpp"
#include "simulators/cuda/include/plumbline_simulator/threads.hpp"
#include "simulators/cuda/runtime/stacks.hpp"

// Blocks run sequentially. Within a block, each warp runs until it blocks before the next one starts. That is
// the schedule most likely to expose a missing barrier.
namespace plumbline_simulator {

constexpr unsigned max_warps_per_block = max_threads_per_block / warpSize;

/// Each mask has one bit per lane. A live lane that is in no other mask is running, is in
/// ExecutionState::ready_mask, or waits in a full-mask collective.
struct Warp {
  unsigned live_mask = 0;
  unsigned unstarted_mask = 0;
  unsigned runnable_mask = 0;            ///< Resume when this warp is next scheduled.
  unsigned barrier_mask = 0;             ///< The lanes that are blocked in __syncthreads.
  unsigned partial_collective_mask = 0;  ///< Wait in a collective of part of the warp.
  unsigned converging_mask = 0;          ///< Wait in __activemask.
  unsigned yielded_mask = 0;             ///< Have yielded in a spin loop.

  /// Double-buffered, because some lanes enter the next collective before others have read the previous
  /// result.
  std::array<WarpCollective, 2> collectives{};
  unsigned next_collective_index = 0;

  WarpCollective& get_next_collective() { return collectives[next_collective_index]; }

  /// The lanes that wait in a full-mask collective. Valid only while no lane is running or ready.
  unsigned get_full_collective_mask() const {
    return live_mask & ~(barrier_mask | partial_collective_mask | converging_mask | yielded_mask);
  }
};

/// A thread's state in a collective of part of its warp.
struct CollectiveParticipant {
  unsigned mask = 0;
  CollectiveInput input;
  WarpCollective result{};
};

struct Block {
  const char* kernel_name = "";
  unsigned linear_index = 0;  ///< Within the grid.
  bool is_last = false;
  unsigned warp_count = 0;
  unsigned current_warp_index = 0;
  int pending_vote_count = 0;    ///< The true predicates passed to the barrier that is being entered.
  int completed_vote_count = 0;  ///< The true predicates passed to the last completed barrier.
  std::array<Warp, max_warps_per_block> warps;
  std::array<Thread, max_threads_per_block> threads;
  std::array<CollectiveParticipant, max_threads_per_block> participants;
};
extern Block current_block;

struct KernelLaunch {
  Closure body;
  const char* kernel_name = "";
  void* kernel_instruction = nullptr;  ///< An address inside the kernel's function.
  dim3 grid_size;
  dim3 block_size;
};

/// Runs every block of the launch. Throws if a fault is recorded.
void run_grid(const KernelLaunch& kernel_launch);

/// Switches from the running thread back to the host code that started the launch.
[[noreturn]] void abort_launch();

inline unsigned find_lowest_lane(unsigned mask) { return __builtin_ctz(mask); }

template <class Visitor>
void for_each_lane(unsigned mask, Visitor visit_lane) {
  for (; mask != 0; mask &= mask - 1) visit_lane(find_lowest_lane(mask));
}

/// The lanes of `mask` that satisfy the predicate.
template <class Predicate>
unsigned filter_lanes(unsigned mask, Predicate predicate) {
  unsigned filtered_mask = 0;
  for_each_lane(mask,
                [&](unsigned lane) { filtered_mask |= static_cast<unsigned>(predicate(lane)) << lane; });
  return filtered_mask;
}

}  // namespace plumbline_simulator
