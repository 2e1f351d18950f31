#include "backends/opencl/platforms.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

namespace plumbline::backends::opencl {
namespace {

using GetPlatformIds = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);

/// Calls one of the clGet...IDs functions. A driver without hardware returns an error, which is treated as an
/// empty list.
template <class Id>
std::vector<Id> list_ids(auto list_function, auto... keys) {
  cl_uint id_count = 0;
  if (list_function(keys..., 0, nullptr, &id_count) != CL_SUCCESS || id_count == 0) return {};
  std::vector<Id> ids(id_count);
  check_status(list_function(keys..., id_count, ids.data(), nullptr), "listing devices");
  return ids;
}

std::vector<cl_device_id> list_device_ids(GetPlatformIds get_platform_ids) {
  std::vector<cl_device_id> device_ids;
  for (cl_platform_id platform : list_ids<cl_platform_id>(get_platform_ids)) {
    device_ids.append_range(
        list_ids<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL}));
  }
  return device_ids;
}

}  // namespace

// Every OpenCL object starts with a pointer to its driver's dispatch table (cl_khr_icd), so the loader
// forwards calls even for a driver that is not registered.
std::vector<cl_device_id> find_driver_devices(const std::string& library) {
  void* const driver = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (driver == nullptr) return {};
  const auto get_function_address =
      reinterpret_cast<void* (*)(const char*)>(dlsym(driver, "clGetExtensionFunctionAddress"));
  if (get_function_address == nullptr) return {};
  const auto get_platform_ids =
      reinterpret_cast<GetPlatformIds>(get_function_address("clIcdGetPlatformIDsKHR"));
  if (get_platform_ids == nullptr) return {};
  return list_device_ids(get_platform_ids);
}

std::vector<cl_device_id> find_devices() {
  std::vector<cl_device_id> device_ids = list_device_ids(clGetPlatformIDs);
  for (cl_device_id device_id : find_driver_devices("libnvidia-opencl.so.1")) {
    if (!std::ranges::contains(device_ids, device_id)) device_ids.push_back(device_id);
  }
  if (device_ids.empty()) {
    throw MissingDeviceError(
        "no OpenCL device was found; install the package pocl-opencl-icd to use the CPU");
  }
  return device_ids;
}

device::DeviceInfo query_device_info(cl_device_id device_id) {
  cl_platform_id platform = nullptr;
  check_status(clGetDeviceInfo(device_id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                               static_cast<void*>(&platform), nullptr),
               "querying a device's platform");
  const auto platform_name = query_info<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  const auto driver_version = query_info<std::string>(clGetDeviceInfo, device_id, CL_DRIVER_VERSION);
  // Other device types, such as Intel's FPGA emulator, count as CPUs so that they do not satisfy --require
  // gpu.
  const bool is_gpu =
      (query_info<cl_device_type>(clGetDeviceInfo, device_id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  const DeviceClass hardware_class = is_gpu ? DeviceClass::gpu : DeviceClass::cpu;
  return {.name = query_info<std::string>(clGetDeviceInfo, device_id, CL_DEVICE_NAME),
          .driver = fmt::format("{} {}", platform_name, driver_version),
          .device_class = platform_name == "Oclgrind" ? DeviceClass::simulated : hardware_class,
          .compute_unit_count = query_info<cl_uint>(clGetDeviceInfo, device_id, CL_DEVICE_MAX_COMPUTE_UNITS)};
}

}  // namespace plumbline::backends::opencl
