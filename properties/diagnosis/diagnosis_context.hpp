#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "properties/diagnosis/field_output.hpp"
#include "properties/execution/test_case_runner.hpp"

namespace plumbline::properties::diagnostics {

/// A test case that failed, and its result.
struct Counterexample {
  TestCase test_case;
  TestCaseResult result;
};

/// An input that a diagnosis ran, and its result.
struct Experiment {
  Problem problem;
  TestCaseResult result;

  bool has_failed() const { return result.has_failed(); }
  const Field& get_field() const { return result.evaluation.field; }
};

/// Whether the experiment ran without a runtime fault.
inline bool has_output(const std::optional<Experiment>& experiment) {
  return experiment && !experiment->result.fault;
}

/// Runs experiments on a kernel that failed a test case. The budget limits work, not time, so that a
/// diagnosis is the same on every machine.
class DiagnosisContext {
 public:
  /// `budget_fraction` scales the default work budget.
  DiagnosisContext(KernelUnderTest& kernel, ReferenceCache& references, Counterexample counterexample,
                   double budget_fraction = 1);

  KernelUnderTest& get_kernel_under_test() const { return *kernel_; }
  ReferenceCache& get_reference_cache() const { return *references_; }
  const Contract& get_contract() const { return kernel_->get_contract(); }
  const Domain& get_domain() const { return kernel_->get_domain(); }

  const TestCase& get_failing_case() const { return counterexample_.test_case; }
  const TestCaseResult& get_failing_result() const { return counterexample_.result; }
  const Problem& get_failing_problem() const { return get_failing_case().problem; }
  std::size_t get_failing_body_count() const { return get_failing_problem().bodies.size(); }
  FieldOutput get_failing_output() const { return get_worst_output(get_failing_result().comparison); }

  /// False if the remaining budget rules out every problem of this size, so that none needs to be built.
  bool is_within_budget(std::size_t body_count) const;

  /// Returns nothing if the test case exceeds the remaining budget or a limit of the device.
  std::optional<TestCaseResult> run_within_budget(const TestCase& test_case);

  /// Adapts the problem to the domain and runs it as a test case of the failing one's kind. Returns nothing
  /// if it cannot be run.
  std::optional<Experiment> run_experiment(Problem problem);

  /// Both are false for a problem that cannot be run.
  bool is_passing(const Problem& problem);
  bool is_failing(const Problem& problem);

  /// Whether the kernel passes on `problem` if it is held to `contract` instead of its own.
  bool is_passing_under(const Contract& contract, const Problem& problem);

  /// A softened system without edge cases, with the failing problem's theta and requested outputs. It depends
  /// on no seed.
  Problem make_nominal_problem(std::size_t body_count) const;

  /// The nominal problem, with eps2 = 0 if the fault occurs only without softening.
  Problem make_representative_problem(std::size_t body_count);

  /// A body count for experiments on the arithmetic: the failing one if that is small, and at least 2.
  std::size_t choose_small_body_count() const;

  /// The same with enough bodies that no two laws or layouts agree by chance.
  std::size_t choose_distinguishing_body_count() const;

  std::vector<ExpectedValue> load_expected_values(const Problem& problem) const {
    return references_->get_expected_values(problem, get_contract());
  }

  /// The largest error of an output divided by the sum of the magnitudes of its terms. Infinite for NaN or a
  /// runtime fault.
  double compute_max_relative_error(const Experiment& experiment) const;

 private:
  KernelUnderTest* kernel_;
  ReferenceCache* references_;
  Counterexample counterexample_;
  double remaining_work_;  ///< In pair interactions.
  std::optional<bool> fails_with_softening_;
};

/// The context's kernel with its accelerations recovered from a step, even if it also computes forces.
inline KernelUnderTest make_step_only_kernel(const DiagnosisContext& context) {
  return {context.get_kernel_under_test().get_implementation(), context.get_contract(), false};
}

}  // namespace plumbline::properties::diagnostics
