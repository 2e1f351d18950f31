#include "backends/cuda/sanitizer.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <ranges>

#include "backends/cuda/sanitizer_output.hpp"
#include "backends/worker/client.hpp"
#include "backends/worker/kernel_decorator.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace plumbline::backends::cuda {
namespace {

constexpr const char* sanitizer_program = "compute-sanitizer";
constexpr double sanitizer_slowdown = 100;

/// Starts a worker under one of compute-sanitizer's tools. Returns null if the tool cannot attach, as in many
/// containers; that is not a fault of the kernel.
std::unique_ptr<WorkerKernel> start_tool_worker(const Manifest& manifest, const std::string& device_request,
                                                const char* tool_name) {
  try {
    auto worker =
        open_kernel(manifest, {.device = device_request.empty() ? "gpu" : device_request,
                               .wrapper_command = {sanitizer_program, "--tool", tool_name,
                                                   "--report-api-errors", "no", "--print-limit", "0"},
                               .pair_timeout_factor = sanitizer_slowdown});
    return has_sanitizer_failed(worker->take_output()) ? nullptr : std::move(worker);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

/// Returns false if the tool did not check the whole run. The tool's report takes precedence over a fault of
/// the call, because it is more specific. A timeout is attributed to the tool, because the other checks
/// detect hangs.
bool run_tool(WorkerKernel& worker, const Problem& problem, double dt) {
  std::optional<KernelFault> call_fault;
  try {
    // The tool prints from a separate process. The second run gives it time to report on the first.
    for (int run = 0; run < 2; ++run) call_entry_points(worker, problem, dt);
  } catch (const KernelFault& fault) {
    call_fault = fault;
  } catch (const SystemError&) {
    return false;
  }
  const std::string output = worker.take_output();
  if (const std::optional<KernelFault> fault = find_first_sanitizer_fault(output)) throw KernelFault(*fault);
  if (has_sanitizer_failed(output) || (call_fault && call_fault->kind == KernelFault::Kind::hang))
    return false;
  if (call_fault) throw KernelFault(*call_fault);
  return true;
}

class SanitizedKernel final : public KernelDecorator {
 public:
  SanitizedKernel(std::unique_ptr<Kernel> kernel, Manifest manifest, std::string device_request)
      : KernelDecorator(std::move(kernel)),
        manifest_(std::move(manifest)),
        device_request_(std::move(device_request)) {}

  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    std::string detector_name = run_race_detector(problem, dt, thorough);
    if (!thorough) return detector_name;
    const WatchdogPause pause;
    if (!tool_workers_) start_tool_workers();
    std::erase_if(*tool_workers_, [&](const auto& entry) { return !run_tool(*entry.second, problem, dt); });
    if (tool_workers_->empty()) return detector_name;
    const auto tool_names = *tool_workers_ | std::views::keys | std::ranges::to<std::vector>();
    return fmt::format("{}{}{} ({})", detector_name, detector_name.empty() ? "" : " and ", sanitizer_program,
                       join_strings(tool_names, ", "));
  }

 private:
  std::string run_race_detector(const Problem& problem, double dt, bool thorough) {
    try {
      return is_simulator_usable_ ? KernelDecorator::run_sanitizer(problem, dt, thorough) : "";
    } catch (const UnavailableError&) {
      is_simulator_usable_ = false;
      return {};
    }
  }

  void start_tool_workers() {
    tool_workers_.emplace();
    if (!find_program(sanitizer_program)) return;
    for (const char* tool_name : {"memcheck", "racecheck", "synccheck"}) {
      if (auto worker = start_tool_worker(manifest_, device_request_, tool_name)) {
        tool_workers_->emplace(tool_name, std::move(worker));
      }
    }
  }

  Manifest manifest_;
  std::string device_request_;
  bool is_simulator_usable_ = true;

  /// By tool name. Started on first use; a tool is removed when it fails to check a run.
  std::optional<std::map<std::string, std::unique_ptr<WorkerKernel>>> tool_workers_;
};

}  // namespace

std::unique_ptr<Kernel> add_compute_sanitizer(std::unique_ptr<Kernel> kernel, const Manifest& manifest,
                                              const std::string& device_request) {
  return std::make_unique<SanitizedKernel>(std::move(kernel), manifest, device_request);
}

}  // namespace plumbline::backends::cuda
