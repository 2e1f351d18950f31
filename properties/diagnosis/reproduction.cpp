#include "properties/diagnosis/reproduction.hpp"

#include <vector>

#include "properties/inputs/generators.hpp"

namespace plumbline::properties::diagnostics {
namespace {

using CallHistory = std::vector<Problem>;

/// If a relation between several calls is violated, one of them exceeded its own bound. So each recent call
/// is a candidate.
std::vector<TestCase> list_candidate_cases(const TestCase& failing_case, const KernelUnderTest& kernel) {
  if (failing_case.kind != CaseKind::rerun) return {failing_case};
  std::vector<TestCase> candidates;
  for (const Problem& problem : kernel.get_recent_problems()) {
    candidates.push_back({.problem = problem});
    if (kernel.get_contract().scheme) {
      candidates.push_back({CaseKind::step, problem, {kernel.get_domain().adapt_step_length(0x1p-8), 3}});
    }
  }
  return candidates;
}

/// The sequences of calls to make before a candidate, starting with the empty one.
std::vector<CallHistory> list_call_histories(const TestCase& failing_case, const KernelUnderTest& kernel) {
  const CallHistory recent_calls(kernel.get_recent_problems().begin(), kernel.get_recent_problems().end());
  if (recent_calls.size() <= 1 || failing_case.kind == CaseKind::inspect) return {CallHistory{}};
  std::vector<CallHistory> histories{CallHistory{}, CallHistory{recent_calls.end()[-2]},
                                     CallHistory{*kernel.get_first_problem()},
                                     CallHistory(recent_calls.begin(), recent_calls.end() - 1), recent_calls};
  // A buffer that never shrinks retains the bodies of any larger call, however old.
  Random random(0, "larger");
  const std::size_t larger_body_count =
      kernel.get_domain().round_body_count(failing_case.problem.bodies.size() + 300);
  if (const auto problem =
          kernel.get_domain().adapt_problem(make_nominal_problem(larger_body_count, random))) {
    histories.push_back({*problem});
  }
  return histories;
}

}  // namespace

std::optional<Counterexample> reproduce_after_restart(const TestCase& test_case, KernelUnderTest& kernel,
                                                      ReferenceCache& references) {
  kernel.restart();
  try {
    TestCaseResult result = run_test_case(kernel, references, test_case);
    if (!result.has_failed()) return std::nullopt;
    return Counterexample{test_case, std::move(result)};
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

std::optional<Counterexample> find_counterexample(const TestCase& failing_case, KernelUnderTest& kernel,
                                                  ReferenceCache& references) {
  // Both lists are built first, because a restart clears the kernel's record of calls.
  const std::vector<TestCase> candidates = list_candidate_cases(failing_case, kernel);
  const std::vector<CallHistory> histories = list_call_histories(failing_case, kernel);
  for (const CallHistory& history : histories) {
    for (TestCase candidate : candidates) {
      if (!history.empty()) candidate.previous_calls = history;
      if (auto counterexample = reproduce_after_restart(candidate, kernel, references)) return counterexample;
    }
  }
  return std::nullopt;
}

}  // namespace plumbline::properties::diagnostics
