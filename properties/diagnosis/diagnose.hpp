#pragma once

#include "properties/diagnosis/contract_patch.hpp"
#include "properties/execution/test_case_runner.hpp"

namespace plumbline::properties {

/// Reproduces the failure after a restart, shrinks its test case and sets its diagnosis. Returns a patch
/// under which the contract would allow the behavior, or null.
ContractPatch diagnose_failure(Failure& failure, KernelUnderTest& kernel, ReferenceCache& references);

}  // namespace plumbline::properties
