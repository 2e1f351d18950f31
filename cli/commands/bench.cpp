#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/arguments/check_arguments.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/version.hpp"
#include "workflows/benchmark/benchmark.hpp"
#include "workflows/runner/report_paths.hpp"

namespace plumbline::cli {
namespace {

using workflows::BenchmarkResult;
using workflows::Workload;

std::string format_benchmark_result(const BenchmarkResult& result, const Workload& workload) {
  if (result.has_failed()) return "FAIL  " + result.failure_message;
  std::vector<std::string> parts;
  if (result.seconds > 0) {
    parts.push_back(fmt::format("{:>8}  {:.3g} pairs/s", format_duration(result.seconds),
                                workload.get_pair_count() / result.seconds));
  }
  if (result.device_seconds > 0) {
    parts.push_back(fmt::format("without transfers {}, {:.3g} pairs/s",
                                format_duration(result.device_seconds),
                                workload.get_pair_count() / result.device_seconds));
  }
  for (const auto& [name, value] : result.counters_per_pair)
    parts.push_back(fmt::format("{:.4g} {} per pair", value, name));
  const ErrorQuantiles& error = workload.get_error();
  parts.push_back(
      fmt::format("error median {:.2g}, p99 {:.2g}, max {:.2g}", error.median, error.p99, error.max));
  return join_strings(parts, "; ");
}

class BenchmarkPrinter : public workflows::BenchmarkObserver {
 public:
  void on_kernel_started(const KernelInfo& info) override {
    const bool is_simulated = info.device_class == DeviceClass::simulated;
    print_text(fmt::format("{} on {}{}\n", info.name, info.device,
                           is_simulated ? " (simulated, so counted and not timed)" : ""));
  }

  void on_case_timed(const Workload& workload, const std::string& variant,
                     const BenchmarkResult& result) override {
    print_text(fmt::format("  N = {:<9} {}{}\n", workload.get_body_count(),
                           variant.empty() ? "" : fmt::format("{:<14} ", variant),
                           format_benchmark_result(result, workload)));
  }

  void on_case_skipped(std::size_t body_count, const std::string& reason) override {
    print_text(fmt::format("  N = {:<9} skipped: {}\n", body_count, reason));
  }

  void on_equal_error_timed(const std::string& reference_name, double theta, double speedup) override {
    print_text(fmt::format(
        "  at theta {:.3g}, with a median and p99 no worse than those of {}: {:.3g} times its speed\n", theta,
        reference_name, speedup));
  }

  void on_equal_error_unreachable(const std::string& reference_name) override {
    print_text(fmt::format("  no theta reaches the error of {}\n", reference_name));
  }

  /// Prints only what kept the kernel from being timed; each timed case has been printed already.
  void on_kernel_finished(const reports::KernelResult& result) override {
    if (!result.error_message.empty() || !result.skip_reason.empty() ||
        result.find_primary_failure() != nullptr) {
      print_kernel_result(result);
    }
  }
};

class BenchCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    std::vector<Argument> argument_list{
        {"KERNEL", &kernel_names_,
         "Names of bundled kernels or paths of manifests; all bundled kernels by default"},
        {"--n", &request_.body_counts, "Body counts; the default depends on the device"},
        {"--theta", &request_.thetas, "Accuracy parameters of trees; by default four around the contract's"},
        {"--seconds", &request_.seconds_per_case, "How long each case is repeated; 0.5 by default"},
        {"--seed", &seed_, "The seed of the bodies"},
        {"--json", &json_path_, "Write the results to this file in Google Benchmark's format"}};
    workload_.append_arguments(argument_list);
    device_.append_arguments(argument_list);
    return argument_list;
  }

  ExitStatus run() override {
    validate_arguments();
    request_.device = device_.make_request();
    request_.workload = workload_.make_config(parse_seed(seed_));
    const auto manifests = workflows::select_kernels(kernel_names_, request_.device);
    workflows::validate_report_paths({json_path_}, manifests);

    print_text(fmt::format("Plumbline {}, {}\n", get_version(),
                           workflows::format_benchmark_settings(request_.workload)));
    BenchmarkPrinter printer;
    auto [run, json] = workflows::run_benchmarks(manifests, request_, printer);
    if (!json_path_.empty()) write_file(json_path_, json);
    run.are_kernels_named = !kernel_names_.empty();
    return get_exit_status(run);
  }

 private:
  void validate_arguments() const {
    if (const double seconds = request_.seconds_per_case;
        std::isnan(seconds) || seconds < 0 || seconds > 3600) {
      throw InputError(fmt::format("--seconds = {}; expected a value from 0 to 3600", seconds));
    }
    std::ranges::for_each(request_.body_counts, validate_body_count);
    for (const double theta : request_.thetas) {
      if (std::isfinite(theta) && theta >= 0) continue;
      throw InputError(fmt::format("--theta = {}; expected a finite value >= 0", theta));
    }
  }

  std::vector<std::string> kernel_names_;
  workflows::BenchmarkRequest request_;
  std::string seed_;
  std::string json_path_;
  WorkloadArguments workload_;
  DeviceArguments device_;
};

const bool registered = register_command(
    {"bench",
     "Time kernels, and check the results that were timed",
     {"plumbline bench cpu-simd-f64 --n 1000 4099 --threads 1",
      "plumbline bench my-kernel.toml --json speed.json",
      "plumbline bench my-tree.toml cuda-barnes-hut --n 1000000 --distribution clumps --eps 0.001"},
     std::make_unique<BenchCommand>()});

}  // namespace
}  // namespace plumbline::cli
