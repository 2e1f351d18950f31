#pragma once

#include <string>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/opencl/api.hpp"

namespace plumbline::backends::opencl {

/// The devices of all drivers that are registered with the ICD loader, and those of NVIDIA's driver even if
/// it is not registered. Throws MissingDeviceError if there are none.
std::vector<cl_device_id> find_devices();

/// Loads a driver library directly, whether or not it is registered. Returns no devices if it is not
/// installed.
std::vector<cl_device_id> find_driver_devices(const std::string& library);

device::DeviceInfo query_device_info(cl_device_id device_id);

}  // namespace plumbline::backends::opencl
