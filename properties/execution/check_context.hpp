#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/core/random.hpp"
#include "properties/execution/check.hpp"
#include "properties/execution/suite_config.hpp"
#include "properties/execution/test_case_runner.hpp"

namespace plumbline::properties {

/// The state of one check running on one kernel. The first failure ends the check by throwing
/// CheckTerminated, which the check must propagate. A check that records no test case is skipped.
///
/// The methods that call the kernel fail the check on a KernelFault. On a LimitError they count the test case
/// as excluded and return nothing.
class CheckContext {
 public:
  /// Skips the check if it has a missing requirement with a skip reason.
  static CheckResult run_check(const Check& check, KernelUnderTest& kernel, ReferenceCache& reference_cache,
                               const SuiteConfig& config);

  KernelUnderTest& get_kernel() const { return *kernel_; }
  const Contract& get_contract() const { return kernel_->get_contract(); }
  const Domain& get_domain() const { return kernel_->get_domain(); }
  ReferenceCache& get_reference_cache() const { return *reference_cache_; }
  const SuiteConfig& get_config() const { return *config_; }

  /// For adding details, measurements and trajectories, and for marking the check uninformative or
  /// statistical.
  CheckResult& get_result() { return result_; }

  /// Depends only on the seed, the check's name and `index`, so that kernels share cached reference values.
  Random make_random(std::uint64_t index = 0) const { return Random(config_->seed, result_.check, index); }

  /// The reference field of a problem in the domain, with the contract's error bounds.
  std::vector<ExpectedValue> get_expected_field(const Problem& problem) const {
    return reference_cache_->get_expected_values(problem, get_contract());
  }

  /// Adapts the problem to the domain, and counts it as excluded if that is impossible.
  std::optional<Problem> adapt_problem(Problem problem);

  /// Counts a test case that the contract excludes.
  void count_excluded_case() { ++contract_exclusion_count_; }

  /// The message of the LimitError that excluded the most recent test case.
  const std::string& get_last_limit_message() const { return last_limit_message_; }

  /// Identifies the current test case in a failure message. `name` must outlive the check.
  void set_case_name(std::string_view name) { case_name_ = name; }

  /// Adapts the problem, runs it and records the comparison of its field with the oracle's.
  std::optional<TestCaseResult> expect_forces(Problem problem);

  /// Runs and records a test case whose problem is in the domain.
  std::optional<TestCaseResult> expect_test_case(const TestCase& test_case);

  /// Runs a problem in the domain without recording it, for a check that makes its own comparison.
  std::optional<Evaluation> evaluate_field(const Problem& problem);

  /// Takes steps from a problem in the domain without recording them.
  std::optional<Bodies> advance_bodies(const Problem& problem, Scheme scheme,
                                       const StepParameters& step_parameters);

  /// Counts one test case and fails the check if the comparison failed. Replay then reruns the entire check.
  /// Without `diagnosis`, the suite diagnoses the failure later.
  void record_comparison(const Comparison& comparison, const Problem& problem,
                         std::optional<Diagnosis> diagnosis = {});

  /// The same for a comparison that running `test_case` alone reproduces.
  void record_comparison(const Comparison& comparison, const TestCase& test_case);

  [[noreturn]] void skip_check(std::string reason);

  /// Adds the RMS relative error of the accelerations recorded so far as a measurement, for baselines.
  void record_rms_error(std::string measurement_name);

 private:
  CheckContext(const Check& check, KernelUnderTest& kernel, ReferenceCache& reference_cache,
               const SuiteConfig& config);

  template <class Function>
  auto catch_limit_error(Function function) -> std::optional<decltype(function())>;

  void accumulate_statistics(const Comparison& comparison, const Problem& problem);
  [[noreturn]] void fail_check(Failure failure, double error_ratio);
  [[noreturn]] void fail_with_fault(const KernelFault& fault, const TestCase& test_case);
  void report_tool_limit(std::string_view tool_name);
  void finalize_result();

  KernelUnderTest* kernel_;
  ReferenceCache* reference_cache_;
  const SuiteConfig* config_;
  CheckResult result_;
  Comparison merged_comparison_;
  std::size_t case_count_ = 0;
  std::size_t contract_exclusion_count_ = 0;
  std::size_t limit_error_count_ = 0;
  std::string last_limit_message_;
  std::string_view case_name_;
};

/// The diagnosis of a fault that the back end detected. The first line of its message is the cause.
Diagnosis make_fault_diagnosis(const KernelFault& fault);

}  // namespace plumbline::properties
