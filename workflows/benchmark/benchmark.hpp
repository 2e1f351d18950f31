#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflows/benchmark/benchmark_runner.hpp"
#include "workflows/runner/kernel_runner.hpp"

namespace plumbline::workflows {

struct BenchmarkRequest {
  DeviceRequest device;
  WorkloadConfig workload;                 ///< Its body count is ignored.
  std::vector<std::uint64_t> body_counts;  ///< Empty for each device's default.
  std::vector<double> thetas;              ///< For trees; empty for four values around the contract's.
  double seconds_per_case = 0.5;
};

/// Receives the events of run_benchmarks as they occur.
class BenchmarkObserver {
 public:
  virtual ~BenchmarkObserver() = default;

  virtual void on_kernel_started(const KernelInfo& info) = 0;

  /// `variant` is "theta:T" or "equal-error" for a tree, and empty otherwise.
  virtual void on_case_timed(const Workload& workload, const std::string& variant,
                             const BenchmarkResult& result) = 0;

  virtual void on_case_skipped(std::size_t body_count, const std::string& reason) = 0;

  /// A tree was tuned to the error of the first tree, `reference_name`, and is `speedup` times as fast.
  virtual void on_equal_error_timed(const std::string& reference_name, double theta, double speedup) = 0;
  virtual void on_equal_error_unreachable(const std::string& reference_name) = 0;

  virtual void on_kernel_finished(const reports::KernelResult& result) = 0;
};

struct BenchmarkRun {
  reports::RunResult run;
  std::string json;  ///< In Google Benchmark's format.
};

/// The seed, distribution, softening and thread count, on one line.
std::string format_benchmark_settings(const WorkloadConfig& config);

/// Times the kernels one at a time, and validates every timed result.
BenchmarkRun run_benchmarks(const std::vector<backends::Manifest>& manifests, BenchmarkRequest request,
                            BenchmarkObserver& observer);

/// The best of a few evaluations at the default body count, for the HTML report. Throws if the kernel cannot
/// be opened or gives a wrong result.
reports::SpeedSample sample_speed(const backends::Manifest& manifest, backends::WorkerOptions options,
                                  std::uint64_t seed);

}  // namespace plumbline::workflows
