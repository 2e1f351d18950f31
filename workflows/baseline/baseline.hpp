#pragma once

#include <filesystem>
#include <vector>

#include "backends/manifest/manifest.hpp"
#include "reports/run_result.hpp"
#include "workflows/baseline/baseline_file.hpp"

namespace plumbline::workflows {

/// The factor by which an error statistic must grow to count as a regression.
inline constexpr double default_max_error_growth = 2;

/// Extracts the contract, the passed checks, the limits and the error statistics.
BaselineEntry make_baseline_entry(const reports::KernelResult& result);

/// Adds the check "baseline" to a result that has not failed already. A kernel without an entry fails,
/// because otherwise renaming a kernel would bypass the baseline.
void compare_with_baseline(reports::KernelResult& result, const BaselineFile& baseline,
                           double max_error_growth);

enum class BaselineMode { compare, update };

/// The baseline of one run of `check`.
class BaselineGate {
 public:
  /// Reads the file, so that an invalid one is reported before any kernel runs. Throws InputError.
  BaselineGate(std::filesystem::path path, BaselineMode mode, double max_error_growth,
               const std::vector<backends::Manifest>& manifests);

  /// Compares `result` with the baseline, or records it if it passed. An update locks the directory against
  /// concurrent updates and appends the changes to `result.notes`; a write failure makes the result an error.
  void apply_to_result(reports::KernelResult& result) const;

 private:
  std::filesystem::path path_;
  BaselineMode mode_;
  double max_error_growth_;
  BaselineFile baseline_;
};

}  // namespace plumbline::workflows
