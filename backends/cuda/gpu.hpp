#pragma once

#include <vector>

#include "backends/worker/client.hpp"

// The CUDA driver API. The driver is loaded with dlopen, so that Plumbline builds and runs without it.
namespace plumbline::backends::cuda {

struct Gpu {
  int ordinal = 0;
  Device device;
  int architecture = 0;  ///< 90 for compute capability 9.0.
  int multiprocessor_count = 0;
};

/// Returns an empty list if there is no driver.
std::vector<Gpu> list_gpus();

/// Directs the calling thread's driver and runtime calls to `gpu`. Throws MissingDeviceError.
void set_current_gpu(const Gpu& gpu);

/// Throws MissingDeviceError if the driver does not export `name`.
void* find_driver_function(const char* name);

/// Calls a function of the driver API and returns its status. The arguments must have the exact parameter
/// types.
template <class... Arguments>
int call_driver(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(find_driver_function(name))(arguments...);
}

constexpr int out_of_memory_status = 2;

/// Throws the error that corresponds to a nonzero CUresult or cudaError_t. The two enumerations agree on all
/// values that this function distinguishes.
void check_status(int status);

}  // namespace plumbline::backends::cuda
