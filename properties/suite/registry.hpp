#pragma once

#include <span>
#include <vector>

#include "properties/execution/check.hpp"

namespace plumbline::properties {

/// Every check, in execution order. Fast checks whose failures are easy to diagnose come first.
std::span<const Check> list_checks();

/// The checks that appear in this kernel's report, in execution order. Some may still be skipped.
std::vector<Check> select_checks(const KernelUnderTest& kernel, const SuiteConfig& config);

}  // namespace plumbline::properties
