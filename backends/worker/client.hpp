#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

// Runs the kernel of a manifest in a worker process, behind the Kernel interface.
namespace plumbline::backends {

struct WorkerOptions {
  std::string device;  ///< A DeviceClass name or part of a device's name; empty for the preferred device.
  std::size_t thread_count = 0;  ///< 0 for get_thread_limit().
  bool is_timed = false;         ///< Lets idle OpenMP threads spin, as they would in the user's program.

  // A back end sets these when it starts a second worker under a sanitizer.
  std::vector<std::string> wrapper_command;  ///< A command to which the worker's command line is appended.
  std::map<std::string, std::string> environment;  ///< Overrides of the parent's environment.
  double pair_timeout_factor = 1;                  ///< Multiplies the timeout per pair of bodies.
};

class WorkerKernel : public Kernel {
 public:
  /// Returns the worker's standard output and error since the previous call. If they exceed 256 KiB, the
  /// middle is omitted.
  virtual std::string take_output() = 0;
};

/// Starts a worker, which compiles the kernel if it is not cached. Throws InputError for an invalid manifest
/// or a compile error, KernelFault for a crash during loading, UnavailableError or SystemError. After a call
/// of the kernel throws KernelFault, LimitError or SystemError, the next call starts a new worker.
std::unique_ptr<WorkerKernel> open_kernel(const Manifest& manifest, const WorkerOptions& options = {});

struct Device {
  std::string name;
  std::string driver;
  DeviceClass device_class = DeviceClass::cpu;
};

constexpr auto list_members(std::type_identity<Device>) {
  return make_member_list(Member{"name", &Device::name}, Member{"driver", &Device::driver},
                          Member{"device_class", &Device::device_class});
}

/// Throws MissingDependencyError if the back end was not built or its driver library is not installed, and
/// MissingDeviceError if it finds no device.
std::vector<Device> list_devices(BackendKind kind);

/// The index of the first device that matches `filter`, which has the format of WorkerOptions::device. GPUs
/// are preferred to CPUs, and CPUs to simulators. Throws MissingDeviceError if none matches.
std::size_t choose_device(const std::vector<Device>& devices, const std::string& filter);

}  // namespace plumbline::backends
