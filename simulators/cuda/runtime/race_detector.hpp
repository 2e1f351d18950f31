#pragma once

#include <cstddef>

#include "simulators/cuda/runtime/happens_before.hpp"
#include "simulators/cuda/runtime/scheduler.hpp"

// The race detector. A kernel that is compiled with -fsanitize=thread reports each memory access to it.
namespace plumbline_simulator {

/// True if the kernel in this library was compiled with -fsanitize=thread.
extern bool is_race_detector_enabled;

/// Checks and records an access before it is executed. `return_address` is that of the instrumentation call.
void record_access(const void* pointer, std::size_t size, AccessKind kind, const void* return_address,
                   Scope scope = Scope::device);

/// Raises a fault if a kernel accesses memory other than its stack at an address that is not a multiple of
/// `alignment`.
void check_alignment(const void* address, std::size_t alignment, const void* return_address);

/// Checks and records the last non-atomic write. That is deferred until the written value is in memory.
void commit_pending_write();

/// Like run_grid, but also detects results that depend on uninitialized shared memory.
void run_instrumented_grid(const KernelLaunch& kernel_launch);

}  // namespace plumbline_simulator
