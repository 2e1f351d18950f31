#pragma once

#include <memory>
#include <string>

#include "model/kernel.hpp"
#include "properties/execution/suite_config.hpp"
#include "properties/results/check_result.hpp"

namespace plumbline::properties {

class PersistentCache;
class ReferenceCache;

/// Runs the checks and diagnoses failures. All kernels that one suite checks share its cache of reference
/// values. The methods may be called from several threads at once.
class Suite {
 public:
  /// `persistent_cache`, if not null, stores expensive reference values for later runs.
  explicit Suite(SuiteConfig config, std::shared_ptr<const PersistentCache> persistent_cache = {});
  ~Suite();

  /// A KernelFault becomes a failure. UnavailableError, InputError and SystemError propagate.
  SuiteResult run_suite(Kernel& kernel) const;

  /// Runs a test case that the named check recorded, and diagnoses it if it still fails.
  SuiteResult replay_test_case(Kernel& kernel, const std::string& check_name,
                               const TestCase& test_case) const;

  /// Whether the recorded test case still fails. Does not run the diagnosis.
  bool reproduces_failure(Kernel& kernel, const std::string& check_name, const TestCase& test_case) const;

 private:
  SuiteConfig config_;
  std::unique_ptr<ReferenceCache> reference_cache_;
};

}  // namespace plumbline::properties
