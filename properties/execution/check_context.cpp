#include "properties/execution/check_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/execution/errors.hpp"

namespace plumbline::properties {
namespace {

std::string format_failure(const Failure& failure, std::string_view case_name) {
  std::string text = fmt::format("at N = {}", failure.failing_case.problem.bodies.size());
  if (!case_name.empty()) text += fmt::format(" ({})", case_name);
  if (const auto& mismatch = failure.mismatch) {
    text += fmt::format(", {}{} is {}; expected {} within {:.3g}", mismatch->quantity,
                        mismatch->body ? fmt::format(" of body {}", *mismatch->body) : "", mismatch->actual,
                        mismatch->expected, mismatch->bound);
  } else if (failure.diagnosis) {
    text += ", " + failure.diagnosis->message;
  }
  return text;
}

}  // namespace

Diagnosis make_fault_diagnosis(const KernelFault& fault) {
  const std::string message = fault.what();
  const std::size_t line_length = std::min(message.find('\n'), message.size());
  return {.fault = get_fault_kind(fault),
          .message = message.substr(0, line_length),
          .details = message.substr(line_length)};
}

CheckContext::CheckContext(const Check& check, KernelUnderTest& kernel, ReferenceCache& reference_cache,
                           const SuiteConfig& config)
    : kernel_(&kernel),
      reference_cache_(&reference_cache),
      config_(&config),
      result_{.check = std::string(check.name)} {}

CheckResult CheckContext::run_check(const Check& check, KernelUnderTest& kernel,
                                    ReferenceCache& reference_cache, const SuiteConfig& config) {
  const RequirementMatch match = match_requirements(check.requirements, collect_capabilities(kernel, config));
  CheckContext context(check, kernel, reference_cache, config);
  try {
    if (!match.skip_reason.empty()) context.skip_check(std::string(match.skip_reason));
    check.function(context);
    context.finalize_result();
  } catch (const CheckTerminated&) {  // NOLINT(bugprone-empty-catch): the result has the failure or the skip
  }
  if (!check.tool_name.empty()) context.report_tool_limit(check.tool_name);
  return std::move(context.result_);
}

void CheckContext::report_tool_limit(std::string_view tool_name) {
  if (result_.verdict == Verdict::skip) {
    result_.limits.push_back(fmt::format("no {}", tool_name));
  } else if (limit_error_count_ > 0) {
    result_.limits.push_back(
        fmt::format("the {} ran {} of {} cases", tool_name, case_count_, case_count_ + limit_error_count_));
  }
}

void CheckContext::finalize_result() {
  std::string detail = case_count_ == 0 ? "no case could run"
                                        : fmt::format("{} case{}", case_count_, case_count_ == 1 ? "" : "s");
  if (!result_.detail.empty()) detail += "; " + result_.detail;
  if (contract_exclusion_count_ > 0) {
    detail += fmt::format("; {} excluded by the contract", contract_exclusion_count_);
  }
  if (limit_error_count_ > 0)
    detail += fmt::format("; {} excluded: {}", limit_error_count_, last_limit_message_);
  result_.detail = detail;
  if (case_count_ == 0 && result_.verdict == Verdict::pass) result_.verdict = Verdict::skip;
}

std::optional<Problem> CheckContext::adapt_problem(Problem problem) {
  problem.potential_requested = problem.potential_requested && kernel_->computes_potential();
  std::optional<Problem> adapted_problem = get_domain().adapt_problem(std::move(problem));
  if (!adapted_problem) count_excluded_case();
  return adapted_problem;
}

std::optional<TestCaseResult> CheckContext::expect_forces(Problem problem) {
  std::optional<Problem> adapted_problem = adapt_problem(std::move(problem));
  return adapted_problem ? expect_test_case({.problem = std::move(*adapted_problem)}) : std::nullopt;
}

template <class Function>
auto CheckContext::catch_limit_error(Function function) -> std::optional<decltype(function())> {
  try {
    return function();
  } catch (const LimitError& error) {
    ++limit_error_count_;
    if (dynamic_cast<const DeviceLimitError*>(&error) != nullptr) ++result_.device_limit_count;
    last_limit_message_ = error.what();
    return std::nullopt;
  }
}

std::optional<TestCaseResult> CheckContext::expect_test_case(const TestCase& test_case) {
  auto case_result = catch_limit_error(
      [&] { return run_test_case(*kernel_, *reference_cache_, test_case, config_->thorough); });
  if (case_result && case_result->fault) fail_with_fault(*case_result->fault, test_case);
  if (case_result) record_comparison(case_result->comparison, test_case);
  return case_result;
}

std::optional<Evaluation> CheckContext::evaluate_field(const Problem& problem) {
  try {
    return catch_limit_error([&] { return kernel_->evaluate_field(problem); });
  } catch (const KernelFault& fault) {
    fail_with_fault(fault, {.problem = problem});
  }
}

std::optional<Bodies> CheckContext::advance_bodies(const Problem& problem, Scheme scheme,
                                                   const StepParameters& step_parameters) {
  try {
    return catch_limit_error([&] { return kernel_->advance_bodies(problem, scheme, step_parameters); });
  } catch (const KernelFault& fault) {
    fail_with_fault(fault,
                    {get_contract().scheme ? CaseKind::step : CaseKind::rerun, problem, step_parameters});
  }
}

void CheckContext::record_comparison(const Comparison& comparison, const TestCase& test_case) {
  accumulate_statistics(comparison, test_case.problem);
  if (!comparison.is_within_bounds())
    fail_check({test_case, comparison.worst_mismatch}, comparison.error_ratio);
}

void CheckContext::record_comparison(const Comparison& comparison, const Problem& problem,
                                     std::optional<Diagnosis> diagnosis) {
  accumulate_statistics(comparison, problem);
  if (comparison.is_within_bounds()) return;
  fail_check({{CaseKind::rerun, problem}, comparison.worst_mismatch, std::move(diagnosis)},
             comparison.error_ratio);
}

void CheckContext::accumulate_statistics(const Comparison& comparison, const Problem& problem) {
  ++case_count_;
  merged_comparison_.merge(comparison);
  result_.max_error_ratio = merged_comparison_.error_ratio;
  result_.has_informative_force = merged_comparison_.has_informative_force;
  result_.largest_body_count = std::max(result_.largest_body_count, problem.bodies.size());
}

void CheckContext::fail_with_fault(const KernelFault& fault, const TestCase& test_case) {
  fail_check({.failing_case = test_case, .diagnosis = make_fault_diagnosis(fault)}, HUGE_VAL);
}

void CheckContext::fail_check(Failure failure, double error_ratio) {
  result_.verdict = Verdict::fail;
  result_.max_error_ratio = error_ratio;
  result_.largest_body_count =
      std::max(result_.largest_body_count, failure.failing_case.problem.bodies.size());
  result_.detail = format_failure(failure, case_name_);
  result_.failure = std::move(failure);
  throw CheckTerminated();
}

void CheckContext::skip_check(std::string reason) {
  result_.verdict = Verdict::skip;
  result_.detail = std::move(reason);
  throw CheckTerminated();
}

void CheckContext::record_rms_error(std::string measurement_name) {
  if (merged_comparison_.sample_count == 0) return;
  const double rms_error = std::sqrt(merged_comparison_.sum_of_squares / merged_comparison_.sample_count);
  result_.measurements.push_back({.name = std::move(measurement_name), .value = rms_error, .is_error = true});
}

}  // namespace plumbline::properties
