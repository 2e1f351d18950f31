#include "backends/device/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/device/kernel_config.hpp"
#include "backends/device/pass_runner.hpp"
#include "backends/device/request_growth.hpp"
#include "backends/worker/server.hpp"
#include "support/source/include_scanner.hpp"
#include "support/source/lexer.hpp"

namespace plumbline::backends::device {
namespace {

/// Sanitizers process about a million pairs in a few seconds, so larger tiles need an explicit `inspect_n`.
constexpr std::size_t max_assumed_tile_size = 1024;
constexpr std::size_t max_sanitizer_body_count = 16385;

/// An input in the contract's domain, for compilation and validation. It is never run.
Problem make_placeholder_problem(std::size_t requested_body_count, const Contract& contract) {
  return {.bodies = Bodies(round_body_count(requested_body_count, contract),
                           {.mass = contract.fixed_mass.value_or(1)}),
          .law = {.g = contract.fixed_g.value_or(1), .eps2 = contract.fixed_eps2.value_or(1)},
          .theta = contract.theta};
}

std::string concatenate_sources(const DeviceKernelConfig& config) {
  std::vector<std::filesystem::path> files;
  for (const PassConfig& pass : config.passes) files.append_range(pass.sources);
  std::string text;
  for (const auto& file : collect_transitive_includes(files, config.include_directories)) {
    text += read_source(file);
    if (text.size() > max_source_bytes) {
      throw InputError(fmt::format("{}: the sources and their includes exceed {} MiB", file.string(),
                                   max_source_bytes >> 20U));
    }
  }
  return text;
}

/// Compilers remove unused symbols, so a signature cannot distinguish a misspelled name from an unused one.
void require_names_in_source(const DeviceKernelConfig& config) {
  const std::string source = concatenate_sources(config);
  for (const auto& [placeholder, replacement] : config.replacements) {
    if (source.contains(placeholder)) continue;
    throw InputError(
        fmt::format("[replace] has the key '{}', which does not occur in the source", placeholder));
  }
  for (const PassConfig& pass : config.passes) {
    for (const auto& [name, argument] : pass.parameters) {
      const std::string unqualified_name = name.substr(name.find_last_of(".:") + 1);
      if (source.contains(unqualified_name.substr(0, unqualified_name.find('[')))) continue;
      throw InputError(
          fmt::format("{}: the parameter '{}' does not occur in the source", argument.location, name));
    }
  }
}

class DeviceKernel final : public Kernel {
 public:
  DeviceKernel(const Manifest& manifest, const std::function<std::unique_ptr<Device>()>& open_device)
      : config_(read_kernel_config(manifest)), info_(make_kernel_info(manifest)) {
    require_names_in_source(config_);
    std::unique_ptr<Device> device = open_device();
    const DeviceInfo device_info = device->get_info();
    info_.device = device_info.name;
    info_.driver = device_info.driver;
    info_.device_class = device_info.device_class;
    info_.is_slow = device_info.is_slow;
    info_.has_forces = config_.has_stage(Stage::forces);
    runner_.emplace(config_, std::move(device), device_info);
    runner_->validate_passes(make_placeholder_problem(1, info_.contract), get_placeholder_dt());
    info_.sanitizer_body_count =
        config_.sanitizer_body_count != 0
            ? std::min(config_.sanitizer_body_count, max_sanitizer_body_count)
            : std::max(device_info.sanitizer_body_count, choose_multi_tile_body_count());
  }

  const KernelInfo& get_info() const override { return info_; }

  Field compute_forces(const Problem& problem) override try {
    return runner_->compute_forces(problem);
  } catch (const DeviceLimitError& error) {
    rethrow_limit_error(error, problem);
  }

  State advance_state(const Problem& problem, const StepParameters& step_parameters) override try {
    return runner_->advance_state(problem, step_parameters);
  } catch (const DeviceLimitError& error) {
    rethrow_limit_error(error, problem);
  }

  std::string run_sanitizer(const Problem& problem, double dt, bool thorough) override {
    std::optional<PassRunner>& runner = thorough ? thorough_sanitizer_runner_ : sanitizer_runner_;
    if (!runner) {
      const WatchdogPause pause;
      std::unique_ptr<Device> sanitizer_device = runner_->get_device().make_sanitizer_device(thorough);
      if (!sanitizer_device) return {};
      runner.emplace(config_, std::move(sanitizer_device), runner_->get_device().get_info());
    }
    const bool step_runs_every_pass = std::ranges::all_of(
        config_.passes, [](const PassConfig& pass) { return pass.runs_in_stage(Stage::step); });
    if (info_.has_forces && (problem.potential_requested || !step_runs_every_pass))
      runner->compute_forces(problem);
    if (info_.contract.scheme) runner->advance_state(problem, {.dt = dt});
    return runner->get_device().get_info().name;
  }

 private:
  /// A request that outgrows every device becomes an ApiLimitError. Otherwise, if the smallest problem
  /// exceeds the limit, the kernel is reported as unavailable, so that thousands of larger cases are not
  /// attempted.
  [[noreturn]] void rethrow_limit_error(const DeviceLimitError& error, const Problem& problem) const {
    if (problem.bodies.size() > round_body_count(1, info_.contract)) {
      const auto request = find_unbounded_request(config_, runner_->get_variable_values());
      if (!request) throw;
      throw ApiLimitError(fmt::format("{}: {}", *request, error.what()));
    }
    throw UnsupportedFeatureError(fmt::format("the smallest size, N = {}, exceeds a device limit: {}",
                                              problem.bodies.size(), error.what()));
  }

  /// Returns a size with at least two tiles, or 0 if the default sanitizer size has them. A missing barrier
  /// at the end of a tile loop causes a race only from the second tile on, and an in-place update may be free
  /// of races within one group.
  std::size_t choose_multi_tile_body_count() try {
    const Problem problem = make_placeholder_problem(default_sanitizer_body_count, info_.contract);
    return runner_->needs_multiple_tiles(problem, get_placeholder_dt()) ? 0 : max_assumed_tile_size + 1;
  } catch (const LimitError&) {
    return 0;
  } catch (const InputError&) {
    return 0;  // The error is thrown again if a check runs this size.
  }

  double get_placeholder_dt() const { return info_.contract.fixed_dt.value_or(1); }

  DeviceKernelConfig config_;
  KernelInfo info_;
  std::optional<PassRunner> runner_;
  std::optional<PassRunner> sanitizer_runner_;
  std::optional<PassRunner> thorough_sanitizer_runner_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Manifest& manifest,
                                    const std::function<std::unique_ptr<Device>()>& open_device) {
  return std::make_unique<DeviceKernel>(manifest, open_device);
}

}  // namespace plumbline::backends::device
