#pragma once

#include <optional>

#include "properties/diagnosis/diagnosis_context.hpp"

namespace plumbline::properties::diagnostics {

/// Restarts the kernel and runs the test case. Returns nothing if it passes or exceeds a limit.
std::optional<Counterexample> reproduce_after_restart(const TestCase& test_case, KernelUnderTest& kernel,
                                                      ReferenceCache& references);

/// Finds a test case that fails after a restart: `failing_case`, alone or after some of the kernel's previous
/// calls.
std::optional<Counterexample> find_counterexample(const TestCase& failing_case, KernelUnderTest& kernel,
                                                  ReferenceCache& references);

}  // namespace plumbline::properties::diagnostics
