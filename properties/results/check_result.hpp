#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/kernel.hpp"
#include "properties/results/fault_kind.hpp"
#include "properties/results/mismatch.hpp"

// The values that checks return.
namespace plumbline::properties {

/// `skip` always comes with a reason. `uninformative` means that the check ran but could not have failed.
enum class Verdict { pass, fail, skip, uninformative };
constexpr auto list_enum_names(Verdict) { return std::array{"pass", "fail", "skip", "uninformative"}; }

/// How a test case is run and validated. Replay files store the names.
enum class CaseKind {
  forces,   ///< Compares the field with the oracle's.
  step,     ///< Compares each step with the oracle's step from the same state.
  repeat,   ///< Requires bit-identical outputs from repeated calls.
  inspect,  ///< Runs the back end's sanitizer.
  rerun,    ///< Runs the entire check again with the same seed. The problem only documents the failure.
};
constexpr auto list_enum_names(CaseKind) {
  return std::array{"forces", "step", "repeat", "inspect", "rerun"};
}

/// The inputs that reproduce a failure.
struct TestCase {
  CaseKind kind = CaseKind::forces;
  Problem problem;
  StepParameters step_parameters;
  std::vector<Problem> previous_calls;  ///< Run before `problem`, for a fault that depends on leftover state.
};

/// A block of pairs that the kernel did not sum exactly once. The index ranges are half-open.
struct PairBlock {
  std::size_t first_target = 0, end_target = 0;
  std::size_t first_source = 0, end_source = 0;
  int multiplicity = 0;  ///< How many times each pair was summed.
};

struct Diagnosis {
  FaultKind fault = FaultKind::unknown;
  std::string message;                      ///< The cause, in one sentence.
  std::string details;                      ///< Such as "N = 257; body 0 is missing source 256".
  std::vector<std::string> manifest_lines;  ///< Lines for [contract] under which the kernel passes.
  std::size_t pair_map_body_count = 0;
  std::vector<PairBlock> pair_map;
};

struct Failure {
  TestCase failing_case;
  std::optional<Mismatch> mismatch;  ///< Absent if the kernel produced no output.
  std::optional<Diagnosis> diagnosis;
};

struct Measurement {
  std::string name;
  double value = 0;
  bool is_error = false;  ///< A reproducible error statistic, whose growth a baseline may limit.
};

/// The time series of one multi-step run of a golden scenario, for plots.
struct TrajectorySeries {
  std::string scenario;
  std::vector<double> time;
  std::vector<double> energy_drift, oracle_energy_drift;      ///< (E - E0) / |E0| at each time.
  std::vector<double> momentum_drift, oracle_momentum_drift;  ///< |P - P0| at each time.
  std::vector<std::vector<Vec3>> orbits;                      ///< The positions of the first few bodies.
};

/// The result of one check on one kernel.
struct CheckResult {
  std::string check;  ///< The check's name.
  Verdict verdict = Verdict::pass;
  double max_error_ratio = 0;  ///< The maximum of error / bound; infinite for NaN.
  std::string detail;
  std::size_t largest_body_count = 0;
  bool is_statistical = false;  ///< The tolerance is empirical, not derived from the contract.
  std::vector<Measurement> measurements;
  std::vector<TrajectorySeries> trajectory_series;
  std::optional<Failure> failure;
  /// What limits a pass, each in a few words for the verdict line, such as a sample of the bodies.
  std::vector<std::string> limits;
  /// One sentence for each snapshot or golden file of the user that could not be checked, with the reason.
  std::vector<std::string> unchecked_inputs;
  bool has_informative_force = false;  ///< See Comparison::has_informative_force.
  std::size_t device_limit_count = 0;  ///< The test cases that exceeded the capacity of the device.
};

/// The result of all checks on one kernel.
struct SuiteResult {
  Verdict verdict = Verdict::skip;
  std::vector<CheckResult> check_results;

  /// The result whose failure was shrunk and diagnosed; null unless the verdict is `fail`.
  const CheckResult* find_diagnosed_failure() const {
    for (const CheckResult& result : check_results) {
      if (result.failure && result.failure->diagnosis) return &result;
    }
    return nullptr;
  }
};

}  // namespace plumbline::properties
