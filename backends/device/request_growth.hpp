#pragma once

#include <optional>
#include <string>

#include "backends/device/kernel_config.hpp"

namespace plumbline::backends::device {

/// Describes a request that grows with N until no device can satisfy it, within the contract's n_max: a work
/// group, its local memory, or a buffer that grows as N^2. `values` are those of any call.
std::optional<std::string> find_unbounded_request(const DeviceKernelConfig& config,
                                                  const VariableValues& values);

}  // namespace plumbline::backends::device
