#pragma once

#include "simulators/cuda/runtime/shadow_memory.hpp"

// The happens-before relation between memory accesses. One logical clock advances at every synchronization,
// and each kind of synchronization stores the time before which it orders accesses.
namespace plumbline_simulator {

extern Timestamp current_time;
extern Timestamp block_start_time;

void record_launch_start();
void record_block_start();

/// Records a __syncthreads.
void record_block_barrier();

/// Records a __syncwarp of the lanes in `mask` of the current warp.
void record_warp_barrier(unsigned mask);

// A fence (release) also synchronizes with a later atomic or volatile read (acquire). The address of that
// read is not tracked: an acquire orders the whole warp after all preceding releases.
void record_release(unsigned thread_index, Scope scope);
void record_acquire(unsigned thread_index);

/// Whether `earlier` happens before the next access of the given thread of the current block.
bool happens_before(const AccessRecord& earlier, unsigned thread_index);

bool has_block_executed_fence();

}  // namespace plumbline_simulator
