// The check `free-runs`: entire golden trajectories. Chaos makes a worst-case bound useless, so the tolerance
// is a multiple of the deviation of perturbed oracle runs, which the golden files store.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "properties/checks/checks.hpp"
#include "properties/checks/trajectory_run.hpp"
#include "properties/execution/user_inputs.hpp"
#include "properties/inputs/body_counts.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties::checks {
namespace {

/// A checkpoint is uninformative if its position tolerance exceeds this fraction of the system's diameter.
/// The value is a convention, not derived.
constexpr double max_tolerance_fraction = 0.01;

double compute_max_step_count(const CheckContext& context, double body_count) {
  const DeviceClass device_class = context.get_kernel().get_device_class();
  const bool is_simulated = device_class == DeviceClass::simulated;
  const double pairs_per_step = body_count * body_count;
  if (context.get_config().thorough) return (is_simulated ? 2e8 : 2e9) / pairs_per_step;
  constexpr DeviceTable max_pair_counts{.simulated = 4e6, .cpu = 1e7, .gpu = 2e8};
  return std::min(is_simulated ? 128 : 512.0, max_pair_counts[device_class] / pairs_per_step);
}

/// Detects a kernel that splits a long call into batches and loses state between them.
void check_single_call(CheckContext& context, const TrajectoryCase& test_case, const Problem& initial_state,
                       const golden::Checkpoint& checkpoint) {
  TrajectoryRun run(context, test_case, initial_state);
  if (!run.advance_in_one_call(checkpoint.step)) return;
  const Comparison comparison = run.compare_with_checkpoint(
      checkpoint, compute_checkpoint_tolerance(checkpoint, context.get_contract()));
  context.record_comparison(
      comparison, initial_state,
      Diagnosis{FaultKind::step,
                fmt::format("{} steps are right in short calls, and wrong in one call", checkpoint.step)});
}

struct TrajectoryCoverage {
  std::size_t uninformative_count = 0;  ///< Of the checkpoints.
  std::uint64_t compared_step_count = 0;
};

TrajectoryCoverage run_trajectory(CheckContext& context, const TrajectoryCase& test_case,
                                  const Problem& initial_state) {
  const double max_position_tolerance =
      max_tolerance_fraction * compute_extent(test_case.scenario.bodies).diameter;
  const double max_step_count = compute_max_step_count(context, initial_state.bodies.size());
  TrajectoryRun run(context, test_case, initial_state);
  std::size_t uninformative_count = 0;
  const golden::Checkpoint* last_informative_checkpoint = nullptr;
  for (const golden::Checkpoint& checkpoint : std::span(test_case.trajectory.checkpoints).subspan(1)) {
    if (!checkpoint.spread || checkpoint.step > max_step_count || !run.advance_to_step(checkpoint.step))
      break;
    golden::EnsembleSpread tolerance = compute_checkpoint_tolerance(checkpoint, context.get_contract());
    const bool is_informative = tolerance.position <= max_position_tolerance;
    if (is_informative) {
      last_informative_checkpoint = &checkpoint;
    } else {
      ++uninformative_count;
      tolerance = {HUGE_VAL, HUGE_VAL};  // The state must still be finite.
    }
    const Comparison comparison = run.compare_with_checkpoint(checkpoint, tolerance);
    if (is_informative || !comparison.is_within_bounds())
      context.record_comparison(comparison, initial_state);
  }
  if (context.get_contract().scheme && last_informative_checkpoint != nullptr) {
    check_single_call(context, test_case, initial_state, *last_informative_checkpoint);
  }
  if (!run.get_series().time.empty()) context.get_result().trajectory_series.push_back(run.get_series());
  return {uninformative_count,
          last_informative_checkpoint != nullptr ? last_informative_checkpoint->step : 0};
}

/// The number of steps up to which each scenario was compared.
using ComparedStepCounts = std::map<const golden::Scenario*, std::uint64_t>;

void report_partial_user_trajectories(CheckContext& context, ComparedStepCounts compared_counts) {
  for (const golden::Scenario& scenario : context.get_reference_cache().get_user_scenarios()) {
    if (scenario.trajectories.empty()) continue;
    const std::uint64_t step_count = scenario.trajectories.front().checkpoints.back().step;
    if (compared_counts[&scenario] >= step_count) continue;
    context.get_result().limits.push_back(fmt::format("the trajectory of {} was compared for {} of {} steps",
                                                      make_golden_input(scenario).name,
                                                      compared_counts[&scenario], step_count));
  }
}

}  // namespace

void check_golden_trajectories(CheckContext& context) {
  CheckResult& result = context.get_result();
  result.is_statistical = true;
  if (!has_conservative_steps(context.get_contract())) {
    report_partial_user_trajectories(context, {});
    context.skip_check("the golden trajectories require attractive, undamped steps");
  }
  std::size_t uninformative_count = 0;
  ComparedStepCounts compared_counts;
  for (const TrajectoryCase& test_case : list_trajectory_cases(context)) {
    context.set_case_name(test_case.scenario.name);
    if (const std::optional<Problem> initial_state = make_initial_state(context, test_case)) {
      const TrajectoryCoverage coverage = run_trajectory(context, test_case, *initial_state);
      uninformative_count += coverage.uninformative_count;
      std::uint64_t& compared_count = compared_counts[&test_case.scenario];
      compared_count = std::max(compared_count, coverage.compared_step_count);
    }
  }
  report_partial_user_trajectories(context, std::move(compared_counts));
  if (result.trajectory_series.empty()) {
    context.skip_check("no golden trajectory uses this scheme and lies within the contract's domain");
  }
  result.detail = format_max_drifts(result.trajectory_series);
  if (uninformative_count > 0) {
    result.detail +=
        fmt::format("; {} checkpoints past the chaos horizon are uninformative", uninformative_count);
  }
  if (result.largest_body_count == 0) result.verdict = Verdict::uninformative;
}

}  // namespace plumbline::properties::checks
