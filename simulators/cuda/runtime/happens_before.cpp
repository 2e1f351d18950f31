#include "simulators/cuda/runtime/happens_before.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "simulators/cuda/runtime/scheduler.hpp"

namespace plumbline_simulator {
namespace {

/// For each lane of a thread's warp, the time before which that lane's accesses are visible to the thread.
using VectorClock = std::array<Timestamp, warpSize>;

// The clock is monotonic, so values left by an earlier block order no access of the current one.
Timestamp launch_start_time = 1;
Timestamp block_barrier_time = 0;
std::array<Timestamp, max_warps_per_block> full_warp_barrier_times;
std::array<VectorClock, max_threads_per_block> vector_clocks;

std::array<Timestamp, max_warps_per_block> acquire_times;

/// The times before which the accesses of one block's threads have been released by a fence.
struct ReleaseTimes {
  Timestamp block_time = 0;
  std::array<Timestamp, max_threads_per_block> thread_times{};

  bool is_released(const AccessRecord& access) const {
    return access.time < std::max(block_time, thread_times[access.thread_index]);
  }
};

struct BlockReleases {
  ReleaseTimes block_scope;
  ReleaseTimes device_scope;
};

std::map<unsigned, BlockReleases>& get_releases_by_block() {
  static auto* const releases = new std::map<unsigned, BlockReleases>;
  return *releases;
}

/// The time of the last __syncwarp that orders `lane` before the thread, directly or transitively.
Timestamp get_lane_sync_time(unsigned thread_index, unsigned lane) {
  return std::max(full_warp_barrier_times[thread_index / warpSize], vector_clocks[thread_index][lane]);
}

/// A fence releases the thread's own accesses, and all accesses that barriers have ordered before them.
void update_release_times(ReleaseTimes& times, unsigned thread_index) {
  times.block_time = block_barrier_time;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    Timestamp& time = times.thread_times[thread_index / warpSize * warpSize + lane];
    time = std::max(time, get_lane_sync_time(thread_index, lane));
  }
  times.thread_times[thread_index] = current_time;
}

}  // namespace

Timestamp current_time = 1;
Timestamp block_start_time = 1;

void record_launch_start() {
  launch_start_time = ++current_time;
  get_releases_by_block().clear();
}

void record_block_start() {
  block_start_time = ++current_time;
  acquire_times = {};
}

void record_block_barrier() {
  block_barrier_time = ++current_time;
  acquire_times.fill(*std::ranges::max_element(acquire_times));
}

void record_warp_barrier(unsigned mask) {
  ++current_time;
  const unsigned warp_index = current_block.current_warp_index;
  if (mask == current_block.warps[warp_index].live_mask) {
    full_warp_barrier_times[warp_index] = current_time;
    return;
  }
  VectorClock* const warp_clocks = &vector_clocks[warp_index * warpSize];
  VectorClock merged_clock{};
  for_each_lane(mask, [&](unsigned member) {
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      merged_clock[lane] = std::max(merged_clock[lane], warp_clocks[member][lane]);
    }
    merged_clock[member] = current_time;
  });
  for_each_lane(mask, [&](unsigned member) { warp_clocks[member] = merged_clock; });
}

void record_release(unsigned thread_index, Scope scope) {
  ++current_time;
  BlockReleases& releases = get_releases_by_block()[current_block.linear_index];
  update_release_times(releases.block_scope, thread_index);
  if (scope == Scope::device) update_release_times(releases.device_scope, thread_index);
}

void record_acquire(unsigned thread_index) { acquire_times[thread_index / warpSize] = ++current_time; }

bool happens_before(const AccessRecord& earlier, unsigned thread_index) {
  if (earlier.time < launch_start_time) return true;
  const bool is_same_block = earlier.block_index == current_block.linear_index;
  if (is_same_block) {
    if (earlier.thread_index == thread_index || earlier.time < block_barrier_time) return true;
    const bool is_same_warp = earlier.thread_index / warpSize == thread_index / warpSize;
    if (is_same_warp && earlier.time < get_lane_sync_time(thread_index, earlier.thread_index % warpSize))
      return true;
  }
  if (acquire_times[thread_index / warpSize] <= earlier.time) return false;
  const auto entry = get_releases_by_block().find(earlier.block_index);
  if (entry == get_releases_by_block().end()) return false;
  return (is_same_block ? entry->second.block_scope : entry->second.device_scope).is_released(earlier);
}

bool has_block_executed_fence() { return get_releases_by_block().contains(current_block.linear_index); }

}  // namespace plumbline_simulator
