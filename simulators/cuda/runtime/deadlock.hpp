#pragma once

// Detection of deadlocks and livelocks in the current block.
namespace plumbline_simulator {

/// Called when no thread is runnable. Raises a fault unless all live threads wait in __syncthreads and, if
/// the race detector is enabled, in the same call of it.
void check_barrier_convergence();

/// Counts a scheduling round in which only spinning threads can run. Returns true if check_for_livelock is
/// due.
bool count_spin_round();

/// Raises a fault if the block has been in the same state before. All threads must be suspended.
void check_for_livelock();

}  // namespace plumbline_simulator
