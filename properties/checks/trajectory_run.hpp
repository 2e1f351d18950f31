#pragma once

#include <string>
#include <vector>

#include "properties/checks/trajectory_cases.hpp"

namespace plumbline::properties::checks {

/// Integrates a golden trajectory with the kernel. Each call continues from the kernel's own previous output.
class TrajectoryRun {
 public:
  TrajectoryRun(CheckContext& context, const TrajectoryCase& test_case, Problem initial_state);

  /// Small systems advance in short calls, so that their orbits can be plotted. Returns false on a LimitError
  /// or if the state leaves the domain. A non-finite state returns true, so that the comparison fails.
  bool advance_to_step(std::uint64_t step_index);

  /// Returns false on a LimitError.
  bool advance_in_one_call(std::uint64_t step_index);

  /// Also appends the energy and momentum drifts to the series.
  Comparison compare_with_checkpoint(const golden::Checkpoint& checkpoint,
                                     const golden::EnsembleSpread& tolerance);

  const Problem& get_state() const { return state_; }
  const TrajectorySeries& get_series() const { return series_; }

 private:
  void record_positions();
  void record_drifts(const golden::Checkpoint& checkpoint, const oracle::Invariants& invariants);

  CheckContext& context_;
  const TrajectoryCase& test_case_;
  Problem state_;
  std::uint64_t step_index_ = 0;
  TrajectorySeries series_;
};

/// A multiple of checkpoint.spread, which must be present.
golden::EnsembleSpread compute_checkpoint_tolerance(const golden::Checkpoint& checkpoint,
                                                    const Contract& contract);

/// The maximum drifts of energy and momentum, of the kernel and of the oracle.
std::string format_max_drifts(const std::vector<TrajectorySeries>& series_list);

}  // namespace plumbline::properties::checks
