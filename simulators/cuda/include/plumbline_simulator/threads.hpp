// The part of the scheduler that is inlined into kernels. A thread runs until it blocks, and then switches to
// the next ready lane of its warp. If no lane is ready, schedule_threads() selects the threads to resume.
#pragma once

#include <stdint.h>

#include "fiber.hpp"
#include "vectors.hpp"

// Marks functions whose memory accesses are the simulator's own, which the race detector must not see.
#ifdef __SANITIZE_THREAD__
#define PLUMBLINE_SIMULATOR_UNINSTRUMENTED [[gnu::no_sanitize("thread"), gnu::noipa]] inline
#else
#define PLUMBLINE_SIMULATOR_UNINSTRUMENTED [[gnu::always_inline]] inline
#endif

// Each kernel library has its own copy of the simulator. Hidden visibility avoids indirection through the
// GOT.
#pragma GCC visibility push(hidden)

// These are variables rather than macros, because host code often declares locals with the same names.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
constexpr int warpSize = 32;

namespace plumbline_simulator {

constexpr unsigned full_warp_mask = 0xffffffffU;

/// As a default argument, it evaluates to the location of the call.
struct SourceLocation {
  constexpr SourceLocation(const char* file_name = __builtin_FILE(), unsigned line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}

  const char* file;
  unsigned line;
};

/// The lanes of a collective must all execute the same one of these, though not at the same source location.
enum class Intrinsic : unsigned char {
  syncwarp,
  shfl,
  shfl_up,
  shfl_down,
  shfl_xor,
  ballot,
  any,
  all,
  uni,
  match_any,
  match_all,
  reduce_add,
  reduce_min,
  reduce_max,
  reduce_and,
  reduce_or,
  reduce_xor,
};

/// One lane's input to a warp collective: a shuffle, vote, match, reduction or __syncwarp.
struct CollectiveInput {
  Intrinsic intrinsic = Intrinsic::syncwarp;
  bool predicate = false;
  uint64_t value = 0;
};

/// The combined inputs of all lanes that participate in a warp collective.
struct WarpCollective {
  uint64_t values[warpSize];
  unsigned member_mask;
  unsigned predicate_mask;
  unsigned intrinsic_mask;  ///< One bit per Intrinsic that a lane executes.
};

struct alignas(64) Thread {
  FiberContext context;
  uint3 index{};
  unsigned lane = 0;
  unsigned linear_index = 0;  ///< Within its block.
  SourceLocation wait_location;
};

struct ExecutionState {
  Thread* thread = nullptr;              ///< The running thread; null in host code.
  Thread* warp_threads = nullptr;        ///< Lane 0 of the running thread's warp.
  WarpCollective* collective = nullptr;  ///< That warp's next full-mask collective.
  unsigned ready_mask = 0;               ///< That warp's other runnable lanes.
  unsigned remaining_poll_count = 0;     ///< The running thread yields when this reaches 0.
  uint64_t block_serial_number = 0;      ///< Counts the blocks of all launches.
};
extern ExecutionState execution;

/// Returns the next thread to run when the current warp has no ready lane.
Thread* schedule_threads();

/// join_collective for a mask other than full_warp_mask.
const WarpCollective& join_partial_collective(unsigned mask, CollectiveInput input, SourceLocation location);

/// Suspends the running thread until all other threads of the block have blocked, yielded or exited.
void yield_thread();

/// Waits for the block's threads that have not exited, and returns how many passed a true `predicate`.
int wait_at_barrier(bool predicate, SourceLocation location);

/// Returns the mask of the lanes that reach `location` together.
unsigned wait_for_convergence(SourceLocation location);

/// Aborts the launch, and the kernel is skipped. `feature` completes "the simulator does not support ...".
[[noreturn]] void report_unsupported_feature(const char* feature, SourceLocation location = {});

/// Aborts the launch as a crash.
[[noreturn]] void report_trap(SourceLocation location = {});

[[gnu::always_inline]] inline Thread* take_next_thread() {
  const unsigned ready_mask = execution.ready_mask;
  if (__builtin_expect(ready_mask == 0, 0)) return schedule_threads();
  execution.ready_mask = ready_mask & (ready_mask - 1);
  return execution.warp_threads + __builtin_ctz(ready_mask);
}

[[gnu::always_inline]] inline void set_running_thread(Thread* thread) {
  execution.thread = thread;
  threadIdx = thread->index;
}

/// Switches to the next thread. Unless the caller has added the running thread to one of the warp's wait
/// masks, the scheduler treats it as waiting in a full-mask collective.
[[gnu::always_inline]] inline void suspend_thread(SourceLocation location) {
  Thread* const self = execution.thread;
  self->wait_location = location;
  Thread* const next = take_next_thread();
  set_running_thread(next);
  switch_fiber(&self->context, &next->context);
}

/// Waits for the lanes in `mask` that have not exited. The result is valid until this thread blocks again.
[[gnu::always_inline]] inline const WarpCollective& join_collective(unsigned mask, CollectiveInput input,
                                                                    SourceLocation location) {
  if (mask != full_warp_mask) return join_partial_collective(mask, input, location);
  WarpCollective& collective = *execution.collective;
  const unsigned lane = execution.thread->lane;
  collective.values[lane] = input.value;
  collective.predicate_mask |= static_cast<unsigned>(input.predicate) << lane;
  collective.intrinsic_mask |= 1U << static_cast<unsigned>(input.intrinsic);
  suspend_thread(location);
  return collective;
}

PLUMBLINE_SIMULATOR_UNINSTRUMENTED unsigned get_lane_index() { return execution.thread->lane; }

PLUMBLINE_SIMULATOR_UNINSTRUMENTED void decrement_poll_count() {
  if (execution.thread != nullptr && --execution.remaining_poll_count == 0) yield_thread();
}

/// Called wherever a thread may be spinning on memory, so that it eventually yields. Returns true, which
/// lets the translator use it as the condition of a loop that has none.
constexpr bool record_poll() {
  if (!__builtin_is_constant_evaluated()) decrement_poll_count();
  return true;
}

}  // namespace plumbline_simulator

#pragma GCC visibility pop
