#include "properties/diagnosis/diagnose.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/reproduction.hpp"
#include "properties/diagnosis/shrink.hpp"
#include "properties/execution/check_context.hpp"

namespace plumbline::properties {
namespace diagnostics {
namespace {

using Hypothesis = std::optional<Explanation> (*)(DiagnosisContext&);

/// In order of decreasing specificity. The last few only locate the fault.
constexpr std::array force_hypotheses{
    diagnose_varying_output,       diagnose_unwritten_output,
    diagnose_wrong_step,           diagnose_inexact_tree,
    diagnose_degenerate_input,     diagnose_unsoftened_self_term,
    diagnose_uninitialized_sum,    diagnose_wrong_law,
    diagnose_hard_coded_constants, diagnose_wrong_factor,
    diagnose_wrong_layout,         diagnose_threshold,
    diagnose_wrong_component,      diagnose_wrong_pairs,
    diagnose_float_in_double,      diagnose_cancellation,
    diagnose_low_precision,        diagnose_unsupported_size,
    diagnose_single_code_path,     diagnose_subtracted_self_term,
    diagnose_single_wrong_pair,    diagnose_magnitude_dependent_rsqrt,
    diagnose_special_input,        diagnose_imprecise_sum,
};

/// Each of these sets Explanation::condition.
constexpr std::array runtime_fault_hypotheses{diagnose_unrequested_potential, diagnose_degenerate_input,
                                              diagnose_unsupported_size};

/// Returns the explanation of the first hypothesis that is confirmed.
std::optional<Explanation> test_hypotheses(std::span<const Hypothesis> hypotheses,
                                           DiagnosisContext& context) {
  for (const Hypothesis hypothesis : hypotheses) {
    if (auto explanation = hypothesis(context)) return explanation;
  }
  return std::nullopt;
}

Explanation explain_runtime_fault(DiagnosisContext& context) {
  const KernelFault& fault = *context.get_failing_result().fault;
  Explanation explanation{make_fault_diagnosis(fault)};
  if (fault.kind == KernelFault::Kind::race) return explanation;
  if (const auto edge_case = test_hypotheses(runtime_fault_hypotheses, context)) {
    explanation.diagnosis.message += fmt::format(" (it happens when {})", edge_case->condition);
    explanation.patch = edge_case->patch;
  }
  return explanation;
}

/// A kernel's step may contain its own force loop, so the force hypotheses are also tested on the
/// accelerations that are recovered from one step from rest.
std::optional<Explanation> explain_step_failure(DiagnosisContext& context) {
  if (auto explanation = diagnose_stale_cells(context)) return explanation;
  if (auto explanation = diagnose_wrong_step(context)) return explanation;
  KernelUnderTest step_kernel = make_step_only_kernel(context);
  ReferenceCache& references = context.get_reference_cache();
  const std::optional<Counterexample> counterexample =
      reproduce_after_restart({.problem = context.get_failing_problem()}, step_kernel, references);
  if (!counterexample) {
    return make_explanation(FaultKind::step,
                            "the forces are right, but the step is wrong at this size, speed or step length");
  }
  if (counterexample->result.fault) return std::nullopt;
  DiagnosisContext force_context(step_kernel, references, *counterexample);
  std::optional<Explanation> explanation = test_hypotheses(force_hypotheses, force_context);
  if (!explanation) return std::nullopt;
  explanation->example.reset();
  if (context.get_kernel_under_test().uses_forces())
    explanation->diagnosis.message.insert(0, "in the step, ");
  return explanation;
}

Explanation explain_counterexample(DiagnosisContext& context) {
  const TestCase& test_case = context.get_failing_case();
  if (context.get_failing_result().fault) return explain_runtime_fault(context);
  if (!test_case.previous_calls.empty()) return diagnose_stale_state(context);
  if (test_case.kind == CaseKind::repeat) {
    return make_explanation(FaultKind::nondeterminism,
                            "equal inputs give different bits, but the contract has deterministic = true",
                            [](Contract& contract) { contract.deterministic = false; });
  }
  const std::optional<Explanation> explanation = test_case.kind == CaseKind::step
                                                     ? explain_step_failure(context)
                                                     : test_hypotheses(force_hypotheses, context);
  return explanation.value_or(
      make_explanation(FaultKind::unknown, "the cause is unknown: no hypothesis fits the output"));
}

/// Returns the explanation's example if it has one that fails, with the mismatch at its example_body.
std::optional<Counterexample> run_example(const Explanation& explanation, KernelUnderTest& kernel,
                                          ReferenceCache& references) {
  if (!explanation.example) return std::nullopt;
  const std::optional<Problem> problem = kernel.get_domain().adapt_problem(*explanation.example);
  if (!problem) return std::nullopt;
  std::optional<Counterexample> example = reproduce_after_restart({.problem = *problem}, kernel, references);
  if (example && explanation.example_body && !example->result.fault) {
    const Comparison comparison = compare_evaluation(
        example->result.evaluation,
        compute_expected_values(*problem, kernel.get_contract(), {&*explanation.example_body, 1}));
    if (!comparison.is_within_bounds()) example->result.comparison = comparison;
  }
  return example;
}

/// The counterexample to report: the explanation's example if possible, and shrunk if possible.
Counterexample minimize_counterexample(Counterexample counterexample, const Explanation& explanation,
                                       KernelUnderTest& kernel, ReferenceCache& references) {
  if (counterexample.test_case.kind == CaseKind::forces) {
    counterexample = run_example(explanation, kernel, references).value_or(counterexample);
  }
  // The evidence of a pair map refers to body indices, which shrinking would change.
  if (!explanation.diagnosis.pair_map.empty() || explanation.diagnosis.fault == FaultKind::race) {
    return counterexample;
  }
  constexpr double budget_fraction = 0.25;
  DiagnosisContext context(kernel, references, counterexample, budget_fraction);
  Counterexample smaller = shrink_counterexample(context);
  if (reproduce_after_restart(smaller.test_case, kernel, references)) return smaller;
  return counterexample;
}

std::string format_case_summary(const TestCase& test_case) {
  const Problem& problem = test_case.problem;
  std::string summary = fmt::format("N = {}, G = {:.6g}, eps^2 = {:.6g}", problem.bodies.size(),
                                    problem.law.g, problem.law.eps2);
  if (test_case.kind == CaseKind::step) {
    const StepParameters& parameters = test_case.step_parameters;
    summary += fmt::format(", {} x dt = {:.6g}", parameters.step_count, parameters.dt);
  }
  if (!test_case.previous_calls.empty()) {
    summary += fmt::format(", after a call with N = {}", test_case.previous_calls.back().bodies.size());
  }
  return summary;
}

/// Replaces a sanitizer run that returned an error status by a force evaluation, if that has a runtime fault
/// too. It is much faster, and the sanitizer adds no information to an error status.
void simplify_sanitizer_case(Failure& failure, KernelUnderTest& kernel, ReferenceCache& references) {
  if (failure.failing_case.kind != CaseKind::inspect) return;
  if (failure.diagnosis->fault != FaultKind::error_status) return;
  const auto counterexample =
      reproduce_after_restart({.problem = failure.failing_case.problem}, kernel, references);
  if (counterexample && counterexample->result.fault) failure.failing_case = counterexample->test_case;
}

/// Diagnoses a failure that no single test case reproduces, and makes its replay rerun the whole check.
void mark_irreproducible(Failure& failure) {
  if (!failure.diagnosis) {
    failure.diagnosis =
        failure.failing_case.kind == CaseKind::rerun
            ? Diagnosis{FaultKind::unknown, "the cause is unknown: no single call exceeds its error bound"}
            : Diagnosis{FaultKind::race,
                        "the failure is intermittent on one input: a race, or state left by many calls"};
  }
  failure.diagnosis->details.insert(0, format_case_summary(failure.failing_case));
  failure.failing_case.kind = CaseKind::rerun;
}

/// The hypotheses apply only in the safe range, which the user's data may leave. If the same system also
/// fails in natural units, it replaces the failing case and this returns false. Otherwise the failure is
/// diagnosed.
bool diagnose_unsafe_magnitudes(Failure& failure, KernelUnderTest& kernel, ReferenceCache& references) {
  const TestCase& test_case = failure.failing_case;
  const Domain& domain = kernel.get_domain();
  if (test_case.kind != CaseKind::forces || domain.contains_problem(test_case.problem)) return false;
  const std::optional<Problem> rescaled = domain.adapt_problem(convert_to_natural_units(test_case.problem));
  if (rescaled && reproduce_after_restart({.problem = *rescaled}, kernel, references)) {
    failure.failing_case.problem = *rescaled;
    return false;
  }
  if (!failure.diagnosis) {
    failure.diagnosis = {
        FaultKind::threshold,
        rescaled
            ? "the field is wrong in the input's units, and right in units near 1: an intermediate value "
              "overflows or underflows, or a constant assumes other units"
            : "the field is wrong on an input whose magnitudes can overflow or underflow an intermediate "
              "value"};
  }
  failure.diagnosis->details.insert(0, format_case_summary(test_case));
  return true;
}

}  // namespace
}  // namespace diagnostics

ContractPatch diagnose_failure(Failure& failure, KernelUnderTest& kernel, ReferenceCache& references) {
  using namespace diagnostics;
  // Reproducing a hang would cost another timeout, and a diagnosis made by a check refers to its own case.
  if (failure.diagnosis && (failure.diagnosis->fault == FaultKind::hang || failure.mismatch)) {
    if (failure.diagnosis->details.empty()) {
      failure.diagnosis->details = format_case_summary(failure.failing_case);
    }
    return nullptr;
  }
  if (diagnose_unsafe_magnitudes(failure, kernel, references)) return nullptr;
  simplify_sanitizer_case(failure, kernel, references);
  const std::optional<Counterexample> original =
      find_counterexample(failure.failing_case, kernel, references);
  if (!original) {
    mark_irreproducible(failure);
    return nullptr;
  }
  DiagnosisContext context(kernel, references, *original);
  Explanation explanation = explain_counterexample(context);
  const auto [test_case, result] = minimize_counterexample(*original, explanation, kernel, references);

  Diagnosis& diagnosis = explanation.diagnosis;
  if (result.fault) diagnosis.details = make_fault_diagnosis(*result.fault).details;
  if (result.fault || diagnosis.details.empty()) diagnosis.details.insert(0, format_case_summary(test_case));
  failure = {test_case, result.comparison.worst_mismatch, diagnosis};
  return explanation.patch;
}

}  // namespace plumbline::properties
