#include "backends/plugin/inspection.hpp"

#include <fmt/core.h>

#include <optional>

#include "backends/plugin/address_sanitizer.hpp"
#include "backends/plugin/thread_counts.hpp"
#include "backends/plugin/thread_sanitizer.hpp"
#include "backends/plugin/threading.hpp"
#include "backends/worker/kernel_decorator.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

/// A prime above the usual capacities of local arrays, which are at most 2048.
constexpr std::size_t serial_body_count = 2053;

/// A prime above the usual thresholds below which a kernel stays serial, which are at most 5000. A call also
/// spans many time slices, so all threads take part in a dynamic schedule even if they share one core.
constexpr std::size_t threaded_body_count = 5099;

class InspectedPlugin final : public KernelDecorator {
 public:
  InspectedPlugin(std::unique_ptr<Kernel> plugin, const Manifest& manifest,
                  const std::filesystem::path& library)
      : KernelDecorator(std::move(plugin)), thread_counts_(manifest, library) {
    const Threading threading = detect_threading(library);
    get_mutable_info().sanitizer_body_count =
        threading == Threading::none ? serial_body_count : threaded_body_count;
    sanitizers_.push_back(make_address_sanitizer(manifest));
    if (threading != Threading::none) sanitizers_.push_back(make_thread_sanitizer(manifest, threading));
  }

  // The sanitizers run first, because they name the source line of a fault that would otherwise be a crash
  // or a wrong value.
  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    std::vector<std::string> tool_names;
    std::string omissions;
    for (const std::unique_ptr<Sanitizer>& sanitizer : sanitizers_) {
      if (const auto result = sanitizer->check_problem(problem, dt)) {
        tool_names.push_back(sanitizer->get_name());
      } else {
        omissions += fmt::format("; without {}: {}", sanitizer->get_name(), result.error());
      }
    }
    tool_names.insert(tool_names.begin(), KernelDecorator::run_sanitizer(problem, dt, thorough));
    const std::string thread_counts = thread_counts_.check_problem(problem);
    return join_strings(tool_names, ", ") + (thread_counts.empty() ? "" : "; on " + thread_counts) +
           omissions;
  }

 private:
  std::vector<std::unique_ptr<Sanitizer>> sanitizers_;
  ThreadCountChecker thread_counts_;
};

}  // namespace

std::unique_ptr<Kernel> add_inspection_tools(std::unique_ptr<Kernel> plugin, const Manifest& manifest,
                                             const std::filesystem::path& library) {
  if (plugin->get_info().device_class != DeviceClass::cpu) return plugin;
  return std::make_unique<InspectedPlugin>(std::move(plugin), manifest, library);
}

}  // namespace plumbline::backends
