#pragma once

#include <filesystem>

#include "backends/worker/client.hpp"
#include "simulators/cuda/control/control.hpp"

// Loading of the libraries that build.hpp produces.
namespace plumbline::backends::cuda {

/// Loads the library, which is never unloaded, and returns the address of its symbol `name`. Throws
/// InputError.
void* load_symbol(const std::filesystem::path& library, const char* name);

/// Initializes the CUDA runtime of a GPU library. Throws MissingDeviceError if it cannot use the driver.
void start_cuda_runtime(const std::filesystem::path& library);

/// The simulator's entry in reports and device lists.
Device get_simulator_device();

constexpr const char* race_detector_name = "the CUDA simulator's race detector";

/// The body count of the race detector's largest run, which takes one or two seconds. Kernels select a
/// variant by N and the multiprocessor count; with the simulator's 2 multiprocessors, this N selects the
/// large-N variants.
constexpr std::size_t race_detector_body_count = 4099;

/// A loaded library that was built for the simulator.
class SimulatorLibrary {
 public:
  explicit SimulatorLibrary(std::filesystem::path path);

  const plumbline_simulator::Control& get_control() const { return *control_; }

  /// Returns `function()`, which calls into the library. A fault that the simulator records during the call
  /// is thrown as KernelFault, UnsupportedFeatureError or DeviceLimitError, and overrides the call's result
  /// or exception.
  template <class Function>
  auto invoke_checked(const Function& function) const {
    try {
      auto result = function();
      throw_if_fault_recorded();
      return result;
    } catch (...) {
      throw_if_fault_recorded();
      throw;
    }
  }

 private:
  void throw_if_fault_recorded() const;

  std::filesystem::path path_;
  const plumbline_simulator::Control* control_;
};

}  // namespace plumbline::backends::cuda
