#include "backends/worker/client.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "backends/worker/server.hpp"
#include "backends/worker/timeout_policy.hpp"
#include "backends/worker/worker_process.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

/// A sanitizer run gets the timeout of this many force evaluations.
constexpr double sanitizer_evaluation_count = 30;

void require_result_size(std::size_t row_count, const Problem& problem) {
  if (row_count == problem.bodies.size()) return;
  throw KernelFault(
      KernelFault::Kind::crash,
      fmt::format("the kernel corrupted its worker's memory: the result has {} rows; expected {}", row_count,
                  problem.bodies.size()));
}

/// Forwards each call to a worker process. If it is itself used in a worker, it pauses that worker's
/// watchdog, because the nested worker has its own.
class KernelProxy final : public WorkerKernel {
 public:
  KernelProxy(Manifest manifest, WorkerOptions options)
      : manifest_(std::move(manifest)),
        options_(std::move(options)),
        timeouts_(manifest_, options_.pair_timeout_factor) {
    if (options_.thread_count == 0) options_.thread_count = get_thread_limit();
    const WatchdogPause pause;
    info_ = start_worker();
    info_.name = manifest_.name;
    info_.kind = get_enum_name(manifest_.kind);
  }

  const KernelInfo& get_info() const override { return info_; }

  Field compute_forces(const Problem& problem) override {
    const CallSize size{.body_count = problem.bodies.size()};
    auto field = call_kernel<Field>(Request::compute_forces, size, problem);
    require_result_size(field.acceleration.size(), problem);
    timeouts_.record_duration(size, field.timing.seconds);
    return field;
  }

  State advance_state(const Problem& problem, const StepParameters& step_parameters) override {
    const CallSize size{problem.bodies.size(), static_cast<double>(step_parameters.step_count) + 1};
    auto state = call_kernel<State>(Request::advance_state, size, problem, step_parameters);
    require_result_size(state.bodies.size(), problem);
    timeouts_.record_duration(size, state.timing.seconds);
    return state;
  }

  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    const CallSize size{problem.bodies.size(), sanitizer_evaluation_count};
    return call_kernel<std::string>(Request::run_sanitizer, size, problem, dt, thorough);
  }

  void restart() override { worker_.reset(); }

  std::string take_output() override {
    if (worker_) worker_->collect_output();
    return std::exchange(output_, {});
  }

 private:
  KernelInfo start_worker() {
    worker_.emplace(select_backend(manifest_), options_, output_);
    is_first_call_ = true;
    try {
      return worker_->call_worker<KernelInfo>({.timeout_seconds = timeouts_.compute_load_timeout()},
                                              Request::open_kernel, manifest_.path.string(), manifest_.text,
                                              manifest_.contract, manifest_.library.value_or("").string(),
                                              WorkerSession{options_.device, options_.thread_count});
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

  template <class Result, class... Arguments>
  Result call_kernel(Request request, const CallSize& size, const Arguments&... arguments) {
    const WatchdogPause pause;
    if (!worker_ || !worker_->is_usable()) start_worker();
    // The sanitizers of a GPU kernel are simulators that run on the CPU.
    const bool uses_simulator = request == Request::run_sanitizer && info_.device_class == DeviceClass::gpu;
    const double timeout_seconds =
        timeouts_.compute_base_timeout(info_.device_class, std::exchange(is_first_call_, false)) +
        timeouts_.compute_pair_timeout(uses_simulator ? DeviceClass::simulated : info_.device_class, size);
    return worker_->call_worker<Result>({timeout_seconds, size.body_count}, request, arguments...);
  }

  Manifest manifest_;
  WorkerOptions options_;
  TimeoutPolicy timeouts_;
  KernelInfo info_;
  std::string output_;
  std::optional<WorkerProcess> worker_;
  bool is_first_call_ = true;
};

bool matches_filter(const Device& device, const std::string& filter) {
  if (const auto device_class = parse_enum<DeviceClass>(filter)) return device.device_class == *device_class;
  return to_lower_case(device.name + " " + device.driver).contains(to_lower_case(filter));
}

}  // namespace

std::unique_ptr<WorkerKernel> open_kernel(const Manifest& manifest, const WorkerOptions& options) {
  return std::make_unique<KernelProxy>(manifest, options);
}

std::vector<Device> list_devices(BackendKind kind) {
  std::string output;
  WorkerProcess worker(kind, {.thread_count = 1}, output);
  try {
    auto devices = worker.call_worker<std::vector<Device>>(
        {.timeout_seconds = TimeoutPolicy::device_list_timeout_seconds}, Request::list_devices);
    if (devices.empty()) throw MissingDeviceError(fmt::format("no {} device was found", kind));
    return devices;
  } catch (const KernelFault& fault) {
    throw SystemError(fmt::format("the {} driver failed while listing devices: {}", kind, fault.what()));
  }
}

std::size_t choose_device(const std::vector<Device>& devices, const std::string& filter) {
  if (devices.empty()) throw MissingDeviceError("no device was found");
  for (const DeviceClass device_class : {DeviceClass::gpu, DeviceClass::cpu, DeviceClass::simulated}) {
    for (std::size_t index = 0; index < devices.size(); ++index) {
      if (devices[index].device_class == device_class && matches_filter(devices[index], filter)) return index;
    }
  }
  std::vector<std::string> labels;
  labels.reserve(devices.size());
  for (const Device& device : devices) {
    labels.push_back(fmt::format("{} ({})", device.name, device.device_class));
  }
  throw MissingDeviceError(
      fmt::format("no device matches '{}'; available devices: {}", filter, join_strings(labels, ", ")));
}

}  // namespace plumbline::backends
