#include "workflows/runner/kernel_runner.hpp"

#include <fmt/core.h>

#include <chrono>
#include <ranges>

#include "backends/manifest/source_files.hpp"
#include "reports/text_report.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::workflows {
namespace {

using backends::Manifest;
using reports::KernelResult;

void add_failure(KernelResult& result, const char* check_name, std::string message) {
  result.add_check_result(
      {.check = check_name, .verdict = properties::Verdict::fail, .detail = std::move(message)});
}

/// Keeps the last lines, and the end of each long line.
std::string truncate_output(std::string_view output) {
  constexpr std::size_t max_line_count = 20;
  constexpr std::size_t max_line_length = 300;
  std::vector<std::string> lines = split_lines(output);
  if (lines.size() > max_line_count) lines.erase(lines.begin(), lines.end() - max_line_count);
  for (std::string& line : lines) {
    if (line.size() > max_line_length) line = "..." + line.substr(line.size() - max_line_length);
  }
  return join_strings(lines, "\n");
}

void open_and_run(KernelResult& result, const Manifest& manifest, const DeviceRequest& device,
                  const std::function<properties::SuiteResult(Kernel&)>& run_checks) {
  const auto kernel = backends::open_kernel(manifest, device.worker);
  result.info = kernel->get_info();
  if (device.require_gpu && result.info.device_class != DeviceClass::gpu) {
    return add_failure(result, "require-gpu",
                       fmt::format("a GPU is required, but the device is {} ({})", result.info.device,
                                   result.info.device_class));
  }
  result.suite_result = run_checks(*kernel);
  if (result.has_failed()) result.kernel_output = truncate_output(kernel->take_output());
}

bool can_run_on_gpu(const Manifest& manifest) {
  return backends::get_backend_traits(backends::select_backend(manifest)).supports_gpu;
}

}  // namespace

std::vector<Manifest> select_kernels(const std::vector<std::string>& kernel_names,
                                     const DeviceRequest& device) {
  if (!kernel_names.empty()) {
    return kernel_names | std::views::transform(backends::find_manifest) | std::ranges::to<std::vector>();
  }
  std::vector<Manifest> manifests = backends::list_bundled_manifests();
  if (device.require_gpu) std::erase_if(manifests, std::not_fn(can_run_on_gpu));
  return manifests;
}

KernelResult run_kernel(const Manifest& manifest, const DeviceRequest& device,
                        const std::function<properties::SuiteResult(Kernel&)>& run_checks) {
  const auto start_time = std::chrono::steady_clock::now();
  KernelResult result{.info = {manifest.name, std::string(get_enum_name(manifest.kind)), manifest.contract},
                      .manifest_path = manifest.path};
  bool is_device_missing = false;
  try {
    result.source_hash = backends::compute_source_hash(manifest);
    open_and_run(result, manifest, device, run_checks);
  } catch (const KernelFault& fault) {
    add_failure(result, "load", fault.what());
  } catch (const ApiLimitError& error) {
    add_failure(result, "load", error.what());
  } catch (const MissingDeviceError& error) {
    result.skip_reason = error.what();
    is_device_missing = true;
  } catch (const UnavailableError& error) {
    result.skip_reason = error.what();
  } catch (const std::bad_alloc&) {
    result.error_message = "out of memory";
  } catch (const std::exception& error) {
    result.error_message = error.what();
  }
  if (device.require_gpu && !result.skip_reason.empty()) {
    add_failure(result, "require-gpu",
                "a GPU is required, but the kernel was skipped: " + reports::format_cause(result));
  }
  if (device.require_verdict && !is_device_missing && result.get_status() < reports::KernelStatus::pass) {
    add_failure(result, "require-verdict", "a verdict is required, but " + reports::format_cause(result));
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
  return result;
}

}  // namespace plumbline::workflows
