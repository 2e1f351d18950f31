#include "properties/execution/test_case_runner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "properties/execution/step_bounds.hpp"

namespace plumbline::properties {
namespace {

/// Runs 1, 2, ... steps from the same initial state. Each result must be one step after the previous one,
/// allowing for the maximum divergence of two runs that satisfy the contract.
Comparison validate_steps(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                          const TestCase& test_case) {
  const Contract& contract = kernel.get_contract();
  const auto [dt, max_step_count] = test_case.step_parameters;
  Comparison comparison;
  Problem before = test_case.problem;
  StateUncertainty uncertainty;
  for (std::uint64_t step_count = 1; step_count <= max_step_count; ++step_count) {
    const Bodies after = kernel.advance_bodies(test_case.problem, *contract.scheme, {dt, step_count});
    const StepRecord step{before, after, *contract.scheme, dt, uncertainty};
    const auto expected_states = compute_expected_states(step, contract, reference_cache);
    comparison.merge(compare_step(step, expected_states));
    if (!comparison.is_within_bounds() || step_count == max_step_count) break;
    // The factor 3 covers the errors of both runs and the rounding of `after`.
    for (const ExpectedState& expected : expected_states) {
      uncertainty.position = std::max(uncertainty.position, 3 * norm(expected.position_bound));
      uncertainty.velocity = std::max(uncertainty.velocity, 3 * norm(expected.velocity_bound));
    }
    before.bodies = round_to_precision(after, get_working_precision(contract));
    if (!kernel.get_domain().contains_problem(before)) break;
    // Each run evaluates a closing kick at its own positions, so their difference affects the velocities.
    double max_lipschitz_bound = 0;
    for (const ExpectedValue& expected : reference_cache.get_expected_values(before, contract)) {
      max_lipschitz_bound = std::max(max_lipschitz_bound, expected.lipschitz_bound);
    }
    uncertainty.velocity += 3 * dt * max_lipschitz_bound * uncertainty.position;
  }
  return comparison;
}

/// Reports the first output whose bits differ between the two fields.
Comparison compare_bitwise(const Field& expected_field, const Field& actual_field) {
  Comparison comparison;
  const auto compare_bits = [&](const char* quantity, std::size_t body_index, double expected, double actual,
                                QuantityKind kind = QuantityKind::other) {
    if (comparison.worst_mismatch ||
        std::bit_cast<std::uint64_t>(expected) == std::bit_cast<std::uint64_t>(actual)) {
      return;
    }
    comparison.error_ratio = HUGE_VAL;
    comparison.worst_mismatch = {quantity, body_index, expected, actual, 0, kind};
  };
  for (std::size_t i = 0; i < expected_field.acceleration.size(); ++i) {
    compare_bits("ax", i, expected_field.acceleration[i].x, actual_field.acceleration[i].x);
    compare_bits("ay", i, expected_field.acceleration[i].y, actual_field.acceleration[i].y);
    compare_bits("az", i, expected_field.acceleration[i].z, actual_field.acceleration[i].z);
  }
  for (std::size_t i = 0; i < expected_field.potential.size(); ++i) {
    compare_bits("potential", i, expected_field.potential[i], actual_field.potential[i],
                 QuantityKind::potential);
  }
  return comparison;
}

Comparison validate_repeated_calls(KernelUnderTest& kernel, const Problem& problem) {
  // Small problems are repeated often enough to detect a kernel that autotunes during its first calls.
  const int repeat_count = problem.bodies.size() <= 100 ? 24 : 3;
  const Field first_field = kernel.evaluate_field(problem).field;
  Comparison comparison;
  for (int index = 0; index < repeat_count && comparison.is_within_bounds(); ++index) {
    comparison = compare_bitwise(first_field, kernel.evaluate_field(problem).field);
  }
  return comparison;
}

void run_previous_calls(KernelUnderTest& kernel, const TestCase& test_case) {
  for (const Problem& problem : test_case.previous_calls) {
    if (test_case.kind == CaseKind::step) {
      kernel.advance_bodies(problem, *kernel.get_contract().scheme, test_case.step_parameters);
    } else {
      kernel.evaluate_field(problem);
    }
  }
}

}  // namespace

TestCaseResult run_test_case(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                             const TestCase& test_case, bool thorough) {
  const Problem& problem = test_case.problem;
  TestCaseResult result;
  try {
    run_previous_calls(kernel, test_case);
    switch (test_case.kind) {
      case CaseKind::step:
        result.comparison = validate_steps(kernel, reference_cache, test_case);
        break;
      case CaseKind::repeat:
        result.comparison = validate_repeated_calls(kernel, problem);
        break;
      case CaseKind::inspect:
        result.sanitizer_name =
            kernel.get_implementation().run_sanitizer(problem, test_case.step_parameters.dt, thorough);
        break;
      default:
        result.evaluation = kernel.evaluate_field(problem);
        result.comparison = compare_direct_sum(
            result.evaluation, reference_cache.get_expected_values(problem, kernel.get_contract()), problem,
            kernel.get_contract());
    }
  } catch (const KernelFault& fault) {
    result.fault = fault;
  }
  return result;
}

}  // namespace plumbline::properties
