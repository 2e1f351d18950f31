#pragma once

#include "simulators/cuda/runtime/shadow_memory.hpp"

// The race detector's checks of memory accesses by host code.
namespace plumbline_simulator {

/// True while host code that emulates a device operation, such as a CUB sort, may access device memory.
extern bool is_emulating_device_work;

/// Records a fault for an access to device memory, to a stale copy of a variable, or to bytes that a pending
/// stream operation accesses.
void check_host_access(const char* address, std::size_t size, const AccessRecord& record);

}  // namespace plumbline_simulator
