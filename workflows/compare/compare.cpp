#include "workflows/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "workflows/baseline/baseline.hpp"
#include "workflows/compare/time_ratio.hpp"

namespace plumbline::workflows {
namespace {

using properties::CheckResult;
using properties::Verdict;
using reports::KernelResult;

struct ErrorChange {
  std::string name;
  double old_error = 0;
  double new_error = 0;

  double compute_growth_factor() const { return old_error == new_error ? 1 : new_error / old_error; }
};

std::vector<ErrorChange> list_error_changes(const KernelResult& old_result, const KernelResult& new_result) {
  const auto new_errors = make_baseline_entry(new_result).errors;
  std::vector<ErrorChange> changes;
  for (const auto& [name, old_error] : make_baseline_entry(old_result).errors) {
    if (new_errors.contains(name)) changes.push_back({name, old_error, new_errors.at(name)});
  }
  return changes;
}

/// Tunes the theta of one of two trees, preferably the new one, to the other's error. Returns a suffix for
/// the report that states at which errors the kernels are timed.
std::string equalize_errors(Workload& old_workload, Workload& new_workload) {
  if (old_workload.get_theta() == 0 || new_workload.get_theta() == 0) return "";
  if (!old_workload.has_adjustable_theta() && !new_workload.has_adjustable_theta()) {
    return "; the errors differ, because theta is fixed";
  }
  Workload& tuned = new_workload.has_adjustable_theta() ? new_workload : old_workload;
  Workload& fixed = new_workload.has_adjustable_theta() ? old_workload : new_workload;
  fixed.run_evaluation();
  tuned.run_evaluation();
  // Errors within 5% count as equal, so that two identical kernels are timed at the same theta.
  const auto is_close = [](double a, double b) { return std::max(a, b) <= 1.05 * std::min(a, b); };
  const ErrorQuantiles& target = fixed.get_error();
  const bool is_equal =
      is_close(target.median, tuned.get_error().median) && is_close(target.p99, tuned.get_error().p99);
  if (!is_equal && !tune_theta(tuned, target))
    return "; the errors differ, because no theta makes them equal";
  return fmt::format("; at equal error (median {:.2g}, p99 {:.2g}; theta {:.3g} and {:.3g})", target.median,
                     target.p99, old_workload.get_theta(), new_workload.get_theta());
}

std::string format_speed_change(const TimeRatio& ratio) {
  if (ratio.is_faster()) return fmt::format("{:.2f} times faster", 1 / ratio.median);
  if (ratio.is_slower()) return fmt::format("{:.2f} times slower", ratio.median);
  return "no change";
}

CheckResult make_speed_result(Verdict verdict, std::string message) {
  return {.check = "speed", .verdict = verdict, .detail = std::move(message)};
}

CheckResult time_kernels(Kernel& old_kernel, Kernel& new_kernel, const SpeedComparisonRequest& request) {
  WorkloadConfig config = request.workload;
  if (config.body_count == 0) {
    config.body_count = std::min(get_default_body_count(old_kernel.get_info()),
                                 get_default_body_count(new_kernel.get_info()));
  }
  Workload old_workload(old_kernel, config);
  Workload new_workload(new_kernel, config);
  const std::string error_suffix = equalize_errors(old_workload, new_workload);
  const TimeRatio ratio = measure_time_ratio(old_workload, new_workload);

  CheckResult result = make_speed_result(
      Verdict::pass,
      fmt::format("{}; new/old time {:.3g} (99% confidence interval {:.3g} to {:.3g}) at N = {}{}",
                  format_speed_change(ratio), ratio.median, ratio.low, ratio.high,
                  new_workload.get_body_count(), error_suffix));
  result.is_statistical = true;
  result.measurements = {
      {"time_ratio", ratio.median}, {"time_ratio_low", ratio.low}, {"time_ratio_high", ratio.high}};
  if (request.max_slowdown && ratio.is_slower() && ratio.low > *request.max_slowdown) {
    result.verdict = Verdict::fail;
    result.detail += fmt::format("; the limit is {:.4g}", *request.max_slowdown);
  }
  return result;
}

/// WorkerOptions::is_timed stays off, because the idle kernel's spinning threads would slow the other kernel.
CheckResult open_and_time(const CheckedKernel& old_kernel, const CheckedKernel& new_kernel,
                          const SpeedComparisonRequest& request) {
  if (!old_kernel.result.has_passed() || !new_kernel.result.has_passed()) {
    return make_speed_result(Verdict::skip, "only kernels that pass are timed");
  }
  if (old_kernel.result.is_simulated() || new_kernel.result.is_simulated()) {
    return make_speed_result(Verdict::skip, "simulated kernels are never timed");
  }
  try {
    return time_kernels(*backends::open_kernel(old_kernel.manifest, request.worker),
                        *backends::open_kernel(new_kernel.manifest, request.worker), request);
  } catch (const KernelFault& fault) {
    return make_speed_result(Verdict::fail, fault.what());
  } catch (const WrongResultError& error) {
    return make_speed_result(Verdict::fail, error.what());
  } catch (const LimitError& error) {
    return make_speed_result(Verdict::skip, error.what());
  }
}

}  // namespace

std::string format_error_table(const KernelResult& old_result, const KernelResult& new_result) {
  std::string rows;
  for (const ErrorChange& change : list_error_changes(old_result, new_result)) {
    rows += fmt::format("{:<40} {:>9.2e} {:>9.2e} {:>9.3g}\n", change.name, change.old_error,
                        change.new_error, change.compute_growth_factor());
  }
  return rows.empty() ? ""
                      : fmt::format("{:<40} {:>9} {:>9} {:>9}\n{}", "error", "old", "new", "new/old", rows);
}

CheckResult compare_accuracy(const KernelResult& old_result, const KernelResult& new_result,
                             double max_error_growth) {
  CheckResult result{.check = "accuracy", .detail = "no change"};
  const std::vector<ErrorChange> changes = list_error_changes(old_result, new_result);
  if (changes.empty()) {
    result.verdict = Verdict::skip;
    result.detail = "nothing to compare";
    if (old_result.has_passed() && new_result.has_passed()) {
      result.unchecked_inputs = {
          "the accuracy was not compared: the kernels have no error statistic in common"};
    }
    return result;
  }
  const auto [best, worst] = std::ranges::minmax(changes, {}, &ErrorChange::compute_growth_factor);
  const double growth = worst.compute_growth_factor();
  if (growth >= std::min(max_error_growth, default_max_error_growth)) {
    result.detail = fmt::format("errors are up to {:.3g} times larger ({})", growth, worst.name);
  } else if (best.compute_growth_factor() <= 1 / default_max_error_growth) {
    result.detail = fmt::format("errors are up to {:.3g} times smaller ({})",
                                1 / best.compute_growth_factor(), best.name);
  }
  if (growth >= max_error_growth) {
    result.verdict = Verdict::fail;
    result.detail += fmt::format("; --max-error-growth is {}", max_error_growth);
  }
  return result;
}

CheckResult compare_speed(const CheckedKernel& old_kernel, const CheckedKernel& new_kernel,
                          const SpeedComparisonRequest& request) {
  CheckResult result = open_and_time(old_kernel, new_kernel, request);
  if (request.max_slowdown && result.verdict == Verdict::skip && !new_kernel.result.has_failed()) {
    return make_speed_result(Verdict::fail, "--max-slowdown is not met: " + result.detail);
  }
  return result;
}

}  // namespace plumbline::workflows
