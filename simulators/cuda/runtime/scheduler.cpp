#include "simulators/cuda/runtime/scheduler.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "simulators/cuda/runtime/collectives.hpp"
#include "simulators/cuda/runtime/deadlock.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace plumbline_simulator {
namespace {

constexpr unsigned polls_per_time_slice = 256;

Thread host_thread;
Closure kernel_body;
bool is_livelock_check_pending = false;

unsigned count_elements(dim3 size) { return size.x * size.y * size.z; }

Warp& get_current_warp() { return current_block.warps[current_block.current_warp_index]; }

/// Makes the lanes in `mask` of the current warp ready, and returns the first.
Thread* activate_lanes(unsigned mask) {
  execution.warp_threads = &current_block.threads[current_block.current_warp_index * warpSize];
  execution.collective = &get_current_warp().get_next_collective();
  execution.ready_mask = mask & (mask - 1);
  return execution.warp_threads + find_lowest_lane(mask);
}

/// Activates the first warp at or after `first_index` that has runnable lanes. Returns null if there is none.
Thread* activate_next_warp(unsigned first_index) {
  for (unsigned index = first_index; index < current_block.warp_count; ++index) {
    if (current_block.warps[index].runnable_mask == 0) continue;
    current_block.current_warp_index = index;
    return activate_lanes(std::exchange(get_current_warp().runnable_mask, 0));
  }
  return nullptr;
}

/// Called when no thread is runnable. Releases the yielded threads, or else completes the barrier. Returns
/// false if control must return to the host: all threads have exited, or a livelock check is due.
bool release_waiting_threads() {
  const std::span warps(current_block.warps.data(), current_block.warp_count);
  bool has_live_thread = false;
  bool has_yielded_thread = false;
  for (const Warp& warp : warps) {
    has_live_thread |= warp.live_mask != 0;
    has_yielded_thread |= warp.yielded_mask != 0;
  }
  if (!has_live_thread) return false;
  if (!has_yielded_thread) {
    check_barrier_convergence();
    if (is_race_detector_enabled) record_block_barrier();
    current_block.completed_vote_count = std::exchange(current_block.pending_vote_count, 0);
  }
  for (Warp& warp : warps) {
    warp.runnable_mask = std::exchange(has_yielded_thread ? warp.yielded_mask : warp.barrier_mask, 0);
  }
  is_livelock_check_pending = has_yielded_thread && count_spin_round();
  return !is_livelock_check_pending;
}

void assign_thread_indices(dim3 block_size) {
  static dim3 previous_size{0, 0, 0};
  if (block_size.x == previous_size.x && block_size.y == previous_size.y && block_size.z == previous_size.z)
    return;
  previous_size = block_size;
  for (unsigned index = 0; index < count_elements(block_size); ++index) {
    Thread& thread = current_block.threads[index];
    thread.index = {index % block_size.x, index / block_size.x % block_size.y,
                    index / (block_size.x * block_size.y)};
    thread.lane = index % warpSize;
    thread.linear_index = index;
  }
}

void reset_warp(Warp& warp, unsigned lane_count) {
  warp.live_mask = warp.unstarted_mask = warp.runnable_mask = full_warp_mask >> (warpSize - lane_count);
  warp.barrier_mask = warp.partial_collective_mask = warp.converging_mask = warp.yielded_mask = 0;
  reset_collective(warp.get_next_collective());
}

/// Returns false if the thread had already started.
bool mark_thread_started(const Thread& thread) {
  const unsigned lane_bit = 1U << thread.lane;
  Warp& warp = get_current_warp();
  const bool was_unstarted = (warp.unstarted_mask & lane_bit) != 0;
  warp.unstarted_mask &= ~lane_bit;
  return was_unstarted;
}

/// The entry point of every fiber. When a thread exits and the next one has not started, the next one reuses
/// this fiber. A kernel that never blocks therefore runs as a loop, without context switches.
[[noreturn]] void run_fiber() {
  Thread* thread = execution.thread;
  FiberContext discarded_context;
  while (thread != &host_thread && mark_thread_started(*thread)) {
    kernel_body.invoke(kernel_body.data);
    get_current_warp().live_mask &= ~(1U << thread->lane);
    thread = take_next_thread();
    set_running_thread(thread);
  }
  switch_fiber(&discarded_context, &thread->context);
  std::unreachable();
}

void reset_block() {
  const unsigned thread_count = count_elements(blockDim);
  for (unsigned index = 0; index < thread_count; ++index) {
    current_block.threads[index].context = make_fiber_context(index, run_fiber);
  }
  for (unsigned index = 0; index < current_block.warp_count; ++index) {
    reset_warp(current_block.warps[index], std::min<unsigned>(warpSize, thread_count - index * warpSize));
  }
  current_block.pending_vote_count = 0;
  execution.remaining_poll_count = polls_per_time_slice;
  ++execution.block_serial_number;
  poison_block_shared_memory();
  if (is_race_detector_enabled) record_block_start();
}

void run_block() {
  reset_block();
  do {
    if (std::exchange(is_livelock_check_pending, false)) check_for_livelock();
    Thread* const first_thread = activate_next_warp(0);
    set_running_thread(first_thread);
    switch_fiber(&host_thread.context, &first_thread->context);
    execution.thread = nullptr;
    throw_if_fault_recorded();
  } while (is_livelock_check_pending);
}

void suspend_in_wait_mask(unsigned Warp::* wait_mask, SourceLocation location) {
  get_current_warp().*wait_mask |= 1U << execution.thread->lane;
  suspend_thread(location);
}

}  // namespace

constinit ExecutionState execution;
constinit Block current_block;

Thread* schedule_threads() {
  if (is_race_detector_enabled) commit_pending_write();
  if (const unsigned mask = complete_collectives(get_current_warp())) return activate_lanes(mask);
  if (Thread* const thread = activate_next_warp(current_block.current_warp_index + 1)) return thread;
  return release_waiting_threads() ? activate_next_warp(0) : &host_thread;
}

void abort_launch() {
  FiberContext discarded_context;
  switch_fiber(&discarded_context, &host_thread.context);
  std::unreachable();
}

void run_grid(const KernelLaunch& kernel_launch) {
  const unsigned thread_count = count_elements(kernel_launch.block_size);
  if (!reserve_stacks(thread_count)) {
    raise_fault(FaultKind::out_of_memory, "the stacks of " + std::to_string(thread_count) + " threads");
  }
  assign_thread_indices(kernel_launch.block_size);
  kernel_body = kernel_launch.body;
  blockDim = kernel_launch.block_size;
  gridDim = kernel_launch.grid_size;
  current_block.kernel_name = kernel_launch.kernel_name;
  current_block.warp_count = (thread_count + warpSize - 1) / warpSize;
  current_block.linear_index = 0;
  for (blockIdx.z = 0; blockIdx.z < gridDim.z; ++blockIdx.z) {
    for (blockIdx.y = 0; blockIdx.y < gridDim.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x, ++current_block.linear_index) {
        current_block.is_last = current_block.linear_index + 1 == count_elements(gridDim);
        run_block();
      }
    }
  }
}

int wait_at_barrier(bool predicate, SourceLocation location) {
  current_block.pending_vote_count += predicate ? 1 : 0;
  suspend_in_wait_mask(&Warp::barrier_mask, location);
  return current_block.completed_vote_count;
}

const WarpCollective& join_partial_collective(unsigned mask, CollectiveInput input, SourceLocation location) {
  CollectiveParticipant& participant = current_block.participants[execution.thread->linear_index];
  participant.mask = mask;
  participant.input = input;
  suspend_in_wait_mask(&Warp::partial_collective_mask, location);
  return participant.result;
}

unsigned wait_for_convergence(SourceLocation location) {
  const CollectiveParticipant& participant = current_block.participants[execution.thread->linear_index];
  suspend_in_wait_mask(&Warp::converging_mask, location);
  return participant.mask;
}

void yield_thread() {
  execution.remaining_poll_count = polls_per_time_slice;
  suspend_in_wait_mask(&Warp::yielded_mask, {});
}

}  // namespace plumbline_simulator
