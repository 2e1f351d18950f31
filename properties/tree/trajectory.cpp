// Integrates a star cluster at the contract's theta and compares it with its golden trajectory. The positions
// may deviate as far as the tree's own force errors explain. A tree conserves neither energy nor momentum, so
// those are only reported.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/checks/trajectory_run.hpp"
#include "properties/tree/checks.hpp"

namespace plumbline::properties::tree {
namespace {

// Both constants are empirical. max_time is about one crossing time of the core, after which the chaotic
// growth of errors dominates.
constexpr double deviation_factor = 10;
constexpr double max_time = 1;

constexpr std::string_view scenario_name = "plummer-1024";

/// The RMS of |da| over the bodies. Returns nothing if the problem exceeds a limit of the device.
std::optional<double> measure_rms_force_error(CheckContext& context, const Problem& problem) {
  const std::optional<Evaluation> evaluation = context.evaluate_field(problem);
  if (!evaluation) return std::nullopt;
  const std::vector<oracle::Force> references = oracle::compute_forces(problem.bodies, problem.law);
  double square_sum = 0;
  for (std::size_t i = 0; i < references.size(); ++i) {
    const Vec3 error = compute_error(evaluation->field.acceleration[i], references[i].acceleration);
    square_sum += dot(error, error);
  }
  return std::sqrt(square_sum / references.size());
}

void check_golden_trajectory(CheckContext& context, const checks::TrajectoryCase& trajectory_case,
                             const Problem& initial_state) {
  const Diagnosis diagnosis{
      FaultKind::stale_tree,
      "the orbits deviate more than the errors of the forces explain: the step uses an old "
      "tree, or another theta than it is passed"};
  const golden::Trajectory& trajectory = trajectory_case.trajectory;
  checks::TrajectoryRun integration(context, trajectory_case, initial_state);
  std::optional<double> force_error = measure_rms_force_error(context, initial_state);
  for (const golden::Checkpoint& checkpoint : std::span(trajectory.checkpoints).subspan(1)) {
    const double time = checkpoint.step * trajectory.dt;
    if (!force_error || !checkpoint.spread || time > max_time ||
        !integration.advance_to_step(checkpoint.step))
      break;
    Comparison comparison = integration.compare_with_checkpoint(checkpoint, {HUGE_VAL, HUGE_VAL});
    if (comparison.is_within_bounds()) {
      force_error = std::max(force_error, measure_rms_force_error(context, integration.get_state()));
    }
    // A constant error da displaces a body by da t^2 / 2. The second term is the tolerance of a direct sum.
    const double bound = deviation_factor * *force_error * time * time / 2 +
                         checks::compute_checkpoint_tolerance(checkpoint, context.get_contract()).position;
    comparison.add("the RMS distance from the golden positions", {}, 0,
                   checks::compute_rms_distance(checkpoint.bodies, integration.get_state().bodies), bound);
    context.record_comparison(comparison, initial_state, diagnosis);
  }
  TrajectorySeries series = integration.get_series();
  if (series.time.empty()) return;
  series.scenario += fmt::format(", theta = {:g}", context.get_contract().theta);
  context.get_result().trajectory_series.push_back(std::move(series));
}

}  // namespace

void check_trajectory(CheckContext& context) {
  const Contract& contract = context.get_contract();
  CheckResult& result = context.get_result();
  result.is_statistical = true;
  for (const checks::TrajectoryCase& trajectory_case : checks::list_trajectory_cases(context)) {
    if (!has_conservative_steps(contract) || trajectory_case.scenario.name != scenario_name) continue;
    if (const auto initial_state = checks::make_initial_state(context, trajectory_case, contract.theta)) {
      check_golden_trajectory(context, trajectory_case, *initial_state);
    }
  }
  if (result.trajectory_series.empty())
    context.skip_check(fmt::format("the contract excludes the golden scenario {}", scenario_name));
  result.detail = checks::format_max_drifts(result.trajectory_series);
}

}  // namespace plumbline::properties::tree
