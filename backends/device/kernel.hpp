#pragma once

#include <functional>
#include <memory>

#include "backends/device/device.hpp"
#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

namespace plumbline::backends::device {

/// Creates the kernel that an opencl, glsl, cuda or gen manifest describes, compiles it, and validates the
/// manifest against its signature. The manifest is parsed before `open_device` is called, so that an invalid
/// one is an InputError even on a machine without the device.
std::unique_ptr<Kernel> make_kernel(const Manifest& manifest,
                                    const std::function<std::unique_ptr<Device>()>& open_device);

}  // namespace plumbline::backends::device
