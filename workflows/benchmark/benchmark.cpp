#include "workflows/benchmark/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "backends/manifest/source_files.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/version.hpp"

namespace plumbline::workflows {
namespace {

using properties::Verdict;

/// The error grows as the second to fourth power of theta, so these values span about a decade of error.
std::vector<double> make_default_thetas(const Contract& contract) {
  return {0.6 * contract.theta, 0.8 * contract.theta, contract.theta, 1.3 * contract.theta};
}

double get_kernel_seconds(const BenchmarkResult& result) {
  return result.device_seconds > 0 ? result.device_seconds : result.seconds;
}

/// The first tree that was timed at a body count. Later trees are also timed at its error.
struct ReferenceTree {
  std::string name;
  ErrorQuantiles error;
  double seconds = 0;
};

/// Times all cases of one kernel.
class KernelBenchmark {
 public:
  KernelBenchmark(const BenchmarkRequest& request, BenchmarkRunner& runner, BenchmarkObserver& observer,
                  std::map<std::size_t, ReferenceTree>& reference_trees)
      : request_(request), runner_(runner), observer_(observer), reference_trees_(reference_trees) {}

  Verdict run(Kernel& kernel, const backends::Manifest& manifest) {
    const KernelInfo& info = kernel.get_info();
    if (info.device_class == DeviceClass::simulated &&
        !backends::get_backend_traits(manifest.kind).reports_counters) {
      throw MissingDeviceError(
          fmt::format("simulated kernels are never timed, and the device is {}", info.device));
    }
    observer_.on_kernel_started(info);
    label_ = fmt::format("{}; {}; {}; source {}", info.device, info.device_class, info.driver,
                         backends::compute_source_hash(manifest));
    if (request_.body_counts.empty()) time_body_count(kernel, get_default_body_count(info));
    for (const std::uint64_t body_count : request_.body_counts) time_body_count(kernel, body_count);
    return verdict_;
  }

 private:
  void time_body_count(Kernel& kernel, std::size_t body_count) {
    WorkloadConfig config = request_.workload;
    config.body_count = body_count;
    try {
      Workload workload(kernel, config);
      if (kernel.get_info().contract.method == Method::tree) return time_tree(workload);
      time_case(workload, "");
    } catch (const LimitError& error) {
      observer_.on_case_skipped(body_count, error.what());
    }
  }

  BenchmarkResult time_case(Workload& workload, const std::string& variant) {
    const std::string name = fmt::format("{}/{}{}{}", workload.get_kernel_info().name,
                                         workload.get_body_count(), variant.empty() ? "" : "/", variant);
    BenchmarkResult result = runner_.run(name, label_, workload);
    observer_.on_case_timed(workload, variant, result);
    if (verdict_ != Verdict::fail) verdict_ = result.has_failed() ? Verdict::fail : Verdict::pass;
    return result;
  }

  void time_tree(Workload& workload) {
    const KernelInfo& info = workload.get_kernel_info();
    std::vector<double> thetas =
        request_.thetas.empty() ? make_default_thetas(info.contract) : request_.thetas;
    if (!workload.has_adjustable_theta()) thetas = {info.contract.theta};
    const bool is_reference = !reference_trees_.contains(workload.get_body_count());
    for (const double theta : thetas) {
      if (workload.has_adjustable_theta()) workload.set_theta(theta);
      const BenchmarkResult result = time_case(workload, fmt::format("theta:{:.3g}", theta));
      if (is_reference && !result.has_failed() && (theta == info.contract.theta || theta == thetas.front())) {
        reference_trees_[workload.get_body_count()] = {info.name, workload.get_error(),
                                                       get_kernel_seconds(result)};
      }
    }
    if (!is_reference && workload.has_adjustable_theta()) {
      time_at_equal_error(workload, reference_trees_.at(workload.get_body_count()));
    }
  }

  void time_at_equal_error(Workload& workload, const ReferenceTree& reference) {
    if (!tune_theta(workload, reference.error)) return observer_.on_equal_error_unreachable(reference.name);
    const BenchmarkResult result = time_case(workload, "equal-error");
    if (result.has_failed() || get_kernel_seconds(result) == 0) return;
    observer_.on_equal_error_timed(reference.name, workload.get_theta(),
                                   reference.seconds / get_kernel_seconds(result));
  }

  const BenchmarkRequest& request_;
  BenchmarkRunner& runner_;
  BenchmarkObserver& observer_;
  std::map<std::size_t, ReferenceTree>& reference_trees_;  ///< Keyed by body count.
  std::string label_;
  Verdict verdict_ = Verdict::skip;
};

}  // namespace

std::string format_benchmark_settings(const WorkloadConfig& config) {
  return fmt::format("seed {}, {}, eps = {}, threads = {}{}", config.seed, config.distribution, config.eps,
                     get_thread_limit(), config.potential_requested ? ", with potential" : "");
}

BenchmarkRun run_benchmarks(const std::vector<backends::Manifest>& manifests, BenchmarkRequest request,
                            BenchmarkObserver& observer) {
  request.device.worker.is_timed = true;
  BenchmarkRunner runner(request.seconds_per_case,
                         {{"plumbline_version", std::string(get_version())},
                          {"plumbline_settings", format_benchmark_settings(request.workload)}});
  std::map<std::size_t, ReferenceTree> reference_trees;
  reports::RunResult run = reports::start_run(request.workload.seed, /*thorough=*/false);
  for (const backends::Manifest& manifest : manifests) {
    run.kernels.push_back(run_kernel(manifest, request.device, [&](Kernel& kernel) {
      KernelBenchmark benchmark(request, runner, observer, reference_trees);
      return properties::SuiteResult{.verdict = benchmark.run(kernel, manifest)};
    }));
    observer.on_kernel_finished(run.kernels.back());
  }
  return {std::move(run), runner.finish_json()};
}

reports::SpeedSample sample_speed(const backends::Manifest& manifest, backends::WorkerOptions options,
                                  std::uint64_t seed) {
  constexpr int evaluation_count = 5;
  options.is_timed = true;
  const auto kernel = backends::open_kernel(manifest, options);
  Workload workload(*kernel, {.body_count = get_default_body_count(kernel->get_info()), .seed = seed});
  double min_seconds = std::numeric_limits<double>::infinity();
  for (int index = 0; index < evaluation_count; ++index)
    min_seconds = std::min(min_seconds, workload.run_evaluation().seconds);
  return {workload.get_body_count(), workload.get_pair_count() / min_seconds, workload.get_error()};
}

}  // namespace plumbline::workflows
