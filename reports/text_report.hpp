#pragma once

#include <string>
#include <vector>

#include "reports/run_result.hpp"

// The terminal report. The other formats quote parts of it.
namespace plumbline::reports {

/// The version, the seed and the other settings that the verdicts depend on.
std::string format_heading(const RunResult& run);

/// For example "9 passed (3 simulated), 1 failed".
std::string format_summary(const RunResult& run);

/// For example "PASS", "PASS (simulated)" or "FAIL".
std::string format_verdict(const KernelResult& result);

/// Everything that limits a pass, except simulation, which format_verdict states. Empty unless the kernel
/// passed.
std::vector<std::string> list_pass_limits(const KernelResult& result);

/// For example "limits: n_max = 96; no race detector". Empty if list_pass_limits is.
std::string format_pass_limits(const KernelResult& result);

/// One line that states why the kernel did not pass; empty if it passed.
std::string format_cause(const KernelResult& result);

/// The lines after a failure's cause: the smallest case, the mismatch, contract lines and the replay command.
std::string format_failure_details(const KernelResult& result);

/// The limitations of the verdict (restrictions, conventions, skipped and uninformative checks), then the
/// notes.
std::vector<std::string> list_limitations(const KernelResult& result);

enum class Verbosity { normal, all_checks };

/// The kernel's verdict line and the indented lines below it.
std::string format_kernel_result(const KernelResult& result, Verbosity verbosity = Verbosity::normal);

/// For example "body 3, ax: expected 1, actual 2, bound 1e-15".
std::string format_mismatch(const properties::Mismatch& mismatch);

}  // namespace plumbline::reports
