#pragma once

#include <memory>

#include "backends/device/device.hpp"
#include "backends/opencl/api.hpp"

namespace plumbline::backends::opencl {

std::unique_ptr<device::Device> open_device(cl_device_id device_id);

}  // namespace plumbline::backends::opencl
