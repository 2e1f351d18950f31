#include "backends/cuda/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "support/errors.hpp"

namespace plumbline::backends::cuda {
namespace {

/// Values of CUdevice_attribute.
enum Attribute { multiprocessor_count = 16, capability_major = 75, capability_minor = 76 };

/// Values of CUresult and cudaError_t.
enum Status {
  success = 0,
  invalid_value = 1,
  invalid_configuration = 9,
  invalid_symbol = 13,
  insufficient_driver = 35,
  no_image_for_device = 209,
  unsupported_ptx_version = 222,
  illegal_address = 700,
  out_of_resources = 701,
  launch_timeout = 702,
  first_kernel_trap = 710,
  last_kernel_trap = 719,
};

void* load_driver_library() {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

std::string format_status(int status) {
  const char* text = nullptr;
  if (load_driver_library() != nullptr) call_driver("cuGetErrorString", status, &text);
  return text != nullptr ? text : fmt::format("CUDA error {}", status);
}

Gpu query_gpu(int ordinal) {
  const auto query_attribute = [ordinal](int attribute) {
    int value = 0;
    call_driver("cuDeviceGetAttribute", &value, attribute, ordinal);
    return value;
  };
  std::array<char, 256> name{};
  call_driver("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), ordinal);
  int version = 0;
  call_driver("cuDriverGetVersion", &version);
  return {.ordinal = ordinal,
          .device = {.name = name.data(),
                     .driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10),
                     .device_class = DeviceClass::gpu},
          .architecture = 10 * query_attribute(capability_major) + query_attribute(capability_minor),
          .multiprocessor_count = query_attribute(multiprocessor_count)};
}

}  // namespace

void* find_driver_function(const char* name) {
  void* const function = dlsym(load_driver_library(), name);
  if (function == nullptr) throw MissingDeviceError(fmt::format("the CUDA driver does not export {}", name));
  return function;
}

std::vector<Gpu> list_gpus() {
  int gpu_count = 0;
  if (load_driver_library() == nullptr || call_driver("cuInit", 0U) != success ||
      call_driver("cuDeviceGetCount", &gpu_count) != success) {
    return {};
  }
  std::vector<Gpu> gpus;
  gpus.reserve(gpu_count);
  for (int ordinal = 0; ordinal < gpu_count; ++ordinal) gpus.push_back(query_gpu(ordinal));
  return gpus;
}

void set_current_gpu(const Gpu& gpu) {
  void* context = nullptr;
  int status = call_driver("cuDevicePrimaryCtxRetain", &context, gpu.ordinal);
  if (status == success) status = call_driver("cuCtxSetCurrent", context);
  if (status != success) {
    throw MissingDeviceError(
        fmt::format("cannot create a CUDA context on {}: {}", gpu.device.name, format_status(status)));
  }
}

void check_status(int status) {
  using Kind = KernelFault::Kind;
  switch (status) {
    case success:
      return;
    case out_of_memory_status:
      throw DeviceLimitError("the device is out of memory");
    case invalid_value:
    case invalid_configuration:
    case out_of_resources:
      throw ApiLimitError(
          fmt::format("the launch exceeds CUDA's limit on threads, blocks, registers or shared memory ({})",
                      format_status(status)));
    case invalid_symbol:
      throw InputError(
          "a name in [parameters] is a host variable; expected a __constant__ or __device__ variable");
    case launch_timeout:
      throw DeviceLimitError("the launch exceeded the timeout of the display driver's watchdog");
    case insufficient_driver:
    case unsupported_ptx_version:
      throw MissingDeviceError("the CUDA driver is older than the toolkit that compiled the kernel");
    case no_image_for_device:
      throw MissingDeviceError("the kernel was not compiled for this GPU's architecture");
    case illegal_address:
      throw KernelFault(Kind::out_of_bounds, "the kernel accessed an illegal address");
    default:
      break;
  }
  if (status >= first_kernel_trap && status <= last_kernel_trap) {
    throw KernelFault(Kind::crash, "the kernel crashed: " + format_status(status));
  }
  throw SystemError("the CUDA driver failed: " + format_status(status));
}

}  // namespace plumbline::backends::cuda
