#pragma once

#include <optional>
#include <string>

#include "backends/worker/client.hpp"
#include "reports/run_result.hpp"
#include "workflows/benchmark/workload.hpp"

// Compares a new kernel with the one that it is to replace.
namespace plumbline::workflows {

/// A table of the error statistics that both results have; empty if there are none.
std::string format_error_table(const reports::KernelResult& old_result,
                               const reports::KernelResult& new_result);

/// The result of the check "accuracy". As in a baseline, it fails if an error statistic has grown by at least
/// `max_error_growth`.
properties::CheckResult compare_accuracy(const reports::KernelResult& old_result,
                                         const reports::KernelResult& new_result, double max_error_growth);

struct CheckedKernel {
  const backends::Manifest& manifest;
  const reports::KernelResult& result;
};

struct SpeedComparisonRequest {
  backends::WorkerOptions worker;
  WorkloadConfig workload;  ///< A body count of 0 selects the smaller of the two kernels' defaults.
  std::optional<double> max_slowdown;
};

/// The result of the check "speed". Only kernels that passed on a real device are timed, trees at equal
/// error. With `max_slowdown` the check fails if the whole confidence interval exceeds it, or if timing is
/// impossible.
properties::CheckResult compare_speed(const CheckedKernel& old_kernel, const CheckedKernel& new_kernel,
                                      const SpeedComparisonRequest& request);

}  // namespace plumbline::workflows
