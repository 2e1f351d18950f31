#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/worker/client.hpp"

// The worker's side of the connection. A back end implements Kernel and passes its entry points to
// run_worker(), which forwards calls, results and the exceptions of support/errors.hpp. The back end need not
// handle crashes or timeouts.
//
// To run a kernel under an external sanitizer, a back end calls open_kernel with
// WorkerOptions::wrapper_command. That starts a second worker, whose take_output() returns the sanitizer's
// output.
namespace plumbline::backends {

/// The part of WorkerOptions that is sent to the worker.
struct WorkerSession {
  std::string device;  ///< The filter for choose_device.
  std::size_t thread_count = 1;
};

constexpr auto list_members(std::type_identity<WorkerSession>) {
  return make_member_list(Member{"device", &WorkerSession::device},
                          Member{"thread_count", &WorkerSession::thread_count});
}

struct Backend {
  /// The kernel's get_info() should start from make_kernel_info(manifest) and add the device's properties.
  std::function<std::unique_ptr<Kernel>(const Manifest&, const WorkerSession&)> open_kernel;

  std::function<std::vector<Device>()> list_devices;

  /// Optional. Calls compile_library() for every library that the kernel may need on any device, including
  /// those for run_sanitizer. PrebuildMode selects which of its errors fail the build.
  std::function<void(const Manifest&)> compile_variants;
};

/// The main function of a worker; it returns the exit status. plumbline_add_worker builds the executable.
int run_worker(int argc, char** argv, const Backend& backend);

/// Sets the name, the kind and the contract.
KernelInfo make_kernel_info(const Manifest& manifest);

/// Pauses the parent's watchdog during this object's lifetime, for work that must not count against the
/// kernel's timeout, such as compiling. It has an effect only on the thread that serves a worker's requests.
class WatchdogPause {
 public:
  WatchdogPause();
  ~WatchdogPause();
  WatchdogPause(const WatchdogPause&) = delete;
  WatchdogPause& operator=(const WatchdogPause&) = delete;
};

}  // namespace plumbline::backends
