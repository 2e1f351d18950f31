#pragma once

#include <optional>
#include <string>

#include "properties/execution/kernel_under_test.hpp"
#include "properties/validation/comparison.hpp"
#include "properties/validation/reference_cache.hpp"
#include "support/errors.hpp"

// Runs and validates a single test case, for checks, shrinking, diagnosis and replay.
namespace plumbline::properties {

struct TestCaseResult {
  Comparison comparison;
  std::optional<KernelFault> fault;
  Evaluation evaluation;       ///< For CaseKind::forces.
  std::string sanitizer_name;  ///< For CaseKind::inspect; empty if the back end has no sanitizer.

  bool has_failed() const { return fault || !comparison.is_within_bounds(); }
};

/// The problem must be in the kernel's domain, and the kind must not be CaseKind::rerun. A KernelFault is
/// returned in the result; a LimitError propagates. `thorough` enables the slowest sanitizers.
TestCaseResult run_test_case(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                             const TestCase& test_case, bool thorough = false);

}  // namespace plumbline::properties
