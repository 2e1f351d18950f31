#pragma once

#include <string>

#include "simulators/cuda/control/control.hpp"
#include "simulators/cuda/include/plumbline_simulator/threads.hpp"

namespace plumbline_simulator {

/// Stores the fault for Control::take_fault, unless one is already stored.
void record_fault(FaultKind kind, const std::string& message);

/// Records the fault, and then aborts the launch (in a kernel) or throws (in host code).
[[noreturn]] void raise_fault(FaultKind kind, const std::string& message);

void throw_if_fault_recorded();

/// For example "kernel.cu:12".
std::string format_location(SourceLocation location);

/// For example "thread 5 of block 2". Both indices are linear.
std::string format_thread(unsigned thread_index, unsigned block_index);

}  // namespace plumbline_simulator
