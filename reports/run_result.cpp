#include "reports/run_result.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

namespace plumbline::reports {

using properties::CheckResult;
using properties::Verdict;

KernelStatus KernelResult::get_status() const {
  if (!error_message.empty()) return KernelStatus::error;
  switch (suite_result.verdict) {
    case Verdict::pass:
      return KernelStatus::pass;
    case Verdict::fail:
      return KernelStatus::fail;
    case Verdict::uninformative:
      return KernelStatus::uninformative;
    case Verdict::skip:
      break;
  }
  return KernelStatus::skip;
}

double KernelResult::get_max_error_ratio() const {
  double max_ratio = 0;
  for (const CheckResult& check_result : suite_result.check_results) {
    if (check_result.verdict == Verdict::pass || check_result.verdict == Verdict::fail) {
      max_ratio = std::max(max_ratio, check_result.max_error_ratio);
    }
  }
  return max_ratio;
}

std::size_t KernelResult::get_max_body_count() const {
  std::size_t max_count = 0;
  for (const CheckResult& check_result : suite_result.check_results)
    max_count = std::max(max_count, check_result.largest_body_count);
  return max_count;
}

std::size_t KernelResult::count_device_limit_cases() const {
  std::size_t case_count = 0;
  for (const CheckResult& check_result : suite_result.check_results)
    case_count += check_result.device_limit_count;
  return case_count;
}

const CheckResult* KernelResult::find_primary_failure() const {
  if (const CheckResult* diagnosed_failure = suite_result.find_diagnosed_failure()) return diagnosed_failure;
  const auto first_failure =
      std::ranges::find(suite_result.check_results, Verdict::fail, &CheckResult::verdict);
  return first_failure == suite_result.check_results.end() ? nullptr : &*first_failure;
}

void KernelResult::add_check_result(CheckResult check_result) {
  if (!check_result.unchecked_inputs.empty() && !has_failed()) suite_result.verdict = Verdict::skip;
  if (check_result.verdict == Verdict::fail) suite_result.verdict = Verdict::fail;
  suite_result.check_results.push_back(std::move(check_result));
}

KernelStatus RunResult::get_status() const {
  std::vector<KernelStatus> statuses;
  for (const KernelResult& kernel : kernels) {
    if (are_kernels_named || !kernel.suite_result.check_results.empty() ||
        kernel.get_status() != KernelStatus::skip) {
      statuses.push_back(kernel.get_status());
    }
  }
  if (statuses.empty()) return KernelStatus::skip;
  const auto [lowest, highest] = std::ranges::minmax(statuses);
  return highest > KernelStatus::pass ? highest : lowest;
}

RunResult start_run(std::uint64_t seed, bool thorough) {
  return {.seed = seed,
          .thorough = thorough,
          .start_time = fmt::format("{:%FT%T}", fmt::gmtime(std::time(nullptr)))};
}

}  // namespace plumbline::reports
