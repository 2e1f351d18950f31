#pragma once

#include <memory>

#include "backends/device/device.hpp"

namespace plumbline::backends::opencl {

/// Opens Oclgrind's interpreter as a device that throws KernelFault for each error that Oclgrind reports.
/// Returns null if Oclgrind is not installed.
std::unique_ptr<device::Device> open_oclgrind();

}  // namespace plumbline::backends::opencl
