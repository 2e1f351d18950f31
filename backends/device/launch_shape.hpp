#pragma once

#include "backends/device/device.hpp"
#include "backends/device/pass_config.hpp"

namespace plumbline::backends::device {

/// No device has larger work groups.
inline constexpr std::size_t max_group_size = 65536;

/// Returns a launch with its sizes but no arguments. A group count of 0 means that there is nothing to
/// launch. Throws InputError if the manifest contradicts `signature`, and ApiLimitError if no device allows
/// the shape.
Launch compute_launch_shape(const PassConfig& pass, const Signature& signature, const VariableValues& values);

}  // namespace plumbline::backends::device
