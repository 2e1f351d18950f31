#pragma once

#include "simulators/cuda/include/plumbline_simulator/launch.hpp"
#include "simulators/cuda/runtime/memory.hpp"

// Keeps the variables of the host and of the device apart; see VariableState.
namespace plumbline_simulator {

/// Requires region.has_host_copy(). Records a fault if host code reads a value that only the device's copy
/// has.
void check_host_variable_access(Region& region, const AccessRecord& access);

/// Raises a fault if a kernel accesses a host variable, writes a __constant__ one, or reads a value that only
/// the host's copy has. Requires region.is_variable().
void check_kernel_variable_access(Region& region, const AccessRecord& access);

/// Updates the states of the variables that a copy or a fill writes or reads. `source` is null for a fill.
void track_variable_copy(void* destination, const void* source, std::size_t size, bool changes_destination);

/// Sets VariableState::is_host_address_argument of the variables to which a kernel's parameters point.
void mark_variable_arguments(const Closure& kernel_body, bool is_running);

}  // namespace plumbline_simulator
