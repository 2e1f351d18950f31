#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/kernel.hpp"
#include "properties/results/check_result.hpp"
#include "properties/results/error_quantiles.hpp"

// The result of a run of the checks. Every report is a pure function of these values.
namespace plumbline::reports {

/// The order is significant: the statuses before `pass` mean that something was not checked.
enum class KernelStatus { skip, uninformative, pass, fail, error };
constexpr auto list_enum_names(KernelStatus) {
  return std::array{"skip", "uninformative", "pass", "fail", "error"};
}

struct SpeedSample {
  std::size_t body_count = 0;
  double pairs_per_second = 0;
  ErrorQuantiles error;
};

struct KernelResult {
  KernelInfo info;  ///< `info.device` is empty if the kernel could not be opened.
  std::filesystem::path manifest_path;
  std::string source_hash;
  bool thorough = false;
  properties::SuiteResult suite_result;
  std::string skip_reason;    ///< The message of an UnavailableError.
  std::string error_message;  ///< The message of an input or system error that prevented a verdict.
  std::string kernel_output;  ///< The last lines that a failing kernel printed.
  double seconds = 0;
  std::string replay_command;
  std::vector<std::string> notes;
  std::vector<std::string> comparison_lines;  ///< From `compare`: the differences from the old kernel.
  std::optional<SpeedSample> speed;

  KernelStatus get_status() const;
  bool is_simulated() const { return info.device_class == DeviceClass::simulated; }
  bool has_passed() const { return get_status() == KernelStatus::pass; }
  bool has_failed() const { return suite_result.verdict == properties::Verdict::fail; }

  /// The maximum of error / bound over the checks that passed or failed.
  double get_max_error_ratio() const;
  std::size_t get_max_body_count() const;

  /// The number of test cases that exceeded the capacity of the device.
  std::size_t count_device_limit_cases() const;

  /// The diagnosed failure, or else the first one. Null if no check failed.
  const properties::CheckResult* find_primary_failure() const;

  /// Appends the result of a check outside the suite, such as "baseline". If it failed, the kernel fails, and
  /// if it has unchecked inputs, the kernel does not pass.
  void add_check_result(properties::CheckResult check_result);
};

struct RunResult {
  std::uint64_t seed = 0;
  bool thorough = false;
  std::string snapshot_description;  ///< The --snapshot file with its G and eps; empty if there is none.
  std::string start_time;            ///< In UTC, as 2030-01-31T23:59:59.
  std::vector<KernelResult> kernels;
  bool are_kernels_named = true;  ///< False if the run takes all bundled kernels by default.

  /// An error or a failure takes precedence. Otherwise a pass requires that every kernel passed, except for
  /// unavailable ones that the user did not name. KernelStatus::skip if there are no kernels.
  KernelStatus get_status() const;
};

/// A result without kernels whose start time is now.
RunResult start_run(std::uint64_t seed, bool thorough);

}  // namespace plumbline::reports
