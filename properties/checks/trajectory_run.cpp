#include "properties/checks/trajectory_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "oracle/invariants.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties::checks {
namespace {

/// The tolerance as a multiple of the ensemble's deviation. It is empirical: correct kernels stay below about
/// 2.
constexpr double deviation_factor = 10;

constexpr std::size_t max_orbit_count = 10;

}  // namespace

TrajectoryRun::TrajectoryRun(CheckContext& context, const TrajectoryCase& test_case, Problem initial_state)
    : context_(context), test_case_(test_case), state_(std::move(initial_state)) {
  series_.scenario = fmt::format("{}, {}", test_case.scenario.name, test_case.scheme);
  series_.orbits.resize(std::min(max_orbit_count, test_case.scenario.bodies.size()));
  record_positions();
}

bool TrajectoryRun::advance_in_one_call(std::uint64_t step_index) {
  const StepParameters step_parameters{
      .dt = context_.get_domain().adapt_step_length(test_case_.trajectory.dt),
      .step_count = step_index - step_index_};
  const std::optional<Bodies> bodies = context_.advance_bodies(state_, test_case_.scheme, step_parameters);
  if (!bodies) return false;
  state_.bodies = round_to_precision(*bodies, get_working_precision(context_.get_contract()));
  step_index_ = step_index;
  record_positions();
  return true;
}

bool TrajectoryRun::advance_to_step(std::uint64_t step_index) {
  constexpr std::uint64_t steps_per_point = 4;
  const bool is_plotted = test_case_.scenario.bodies.size() <= max_orbit_count;
  const Problem initial_state = state_;
  while (step_index_ < step_index) {
    const std::uint64_t next_index =
        is_plotted ? std::min(step_index_ + steps_per_point, step_index) : step_index;
    if (!advance_in_one_call(next_index)) return false;
    if (!context_.get_domain().allows_transition(initial_state, state_))
      return !compute_extent(state_.bodies).is_finite;
  }
  return true;
}

Comparison TrajectoryRun::compare_with_checkpoint(const golden::Checkpoint& checkpoint,
                                                  const golden::EnsembleSpread& tolerance) {
  Comparison comparison;
  for (std::size_t i = 0; i < checkpoint.bodies.size(); ++i) {
    const double distance = norm(compute_error(state_.bodies[i].position, checkpoint.bodies[i].position));
    comparison.add("the distance from the golden position", i, 0, distance, tolerance.position);
  }
  if (!std::isfinite(comparison.error_ratio)) return comparison;
  const oracle::Invariants invariants = oracle::compute_invariants(state_.bodies, test_case_.scenario.law);
  comparison.add("the difference from the golden energy", {}, 0,
                 (invariants.energy - checkpoint.invariants.energy).hi, tolerance.energy);
  record_drifts(checkpoint, invariants);
  return comparison;
}

void TrajectoryRun::record_positions() {
  for (std::size_t i = 0; i < series_.orbits.size(); ++i)
    series_.orbits[i].push_back(state_.bodies[i].position);
}

void TrajectoryRun::record_drifts(const golden::Checkpoint& checkpoint,
                                  const oracle::Invariants& invariants) {
  const oracle::Invariants& initial = test_case_.trajectory.checkpoints.front().invariants;
  const auto compute_energy_drift = [&](const oracle::Invariants& current) {
    return (current.energy - initial.energy).hi / std::abs(initial.energy.hi);
  };
  const auto compute_momentum_drift = [&](const oracle::Invariants& current) {
    return norm(round_to_double(current.momentum - initial.momentum));
  };
  series_.time.push_back(checkpoint.step * test_case_.trajectory.dt);
  series_.energy_drift.push_back(compute_energy_drift(invariants));
  series_.oracle_energy_drift.push_back(compute_energy_drift(checkpoint.invariants));
  series_.momentum_drift.push_back(compute_momentum_drift(invariants));
  series_.oracle_momentum_drift.push_back(compute_momentum_drift(checkpoint.invariants));
}

golden::EnsembleSpread compute_checkpoint_tolerance(const golden::Checkpoint& checkpoint,
                                                    const Contract& contract) {
  const double body_count = checkpoint.bodies.size();
  const double tree_roundoffs = contract.method == Method::tree ? 8 * body_count : 0;
  // The stored deviation assumes the default contract, and is proportional to the force error.
  const double force_error_ratio = (count_acceleration_roundoffs(contract) + body_count + tree_roundoffs) /
                                   (count_acceleration_roundoffs({}) + body_count);
  const golden::EnsembleSpread& deviation =
      checkpoint.spread->at(std::to_underlying(get_working_precision(contract)));
  const double factor = deviation_factor * std::max(1.0, force_error_ratio);
  return {factor * deviation.position, factor * deviation.energy};
}

std::string format_max_drifts(const std::vector<TrajectorySeries>& series_list) {
  const auto find_max_drift = [&](std::vector<double> TrajectorySeries::* drifts) {
    double max_drift = 0;
    for (const TrajectorySeries& series : series_list) {
      for (const double drift : series.*drifts) max_drift = std::max(max_drift, std::abs(drift));
    }
    return max_drift;
  };
  return fmt::format("energy drift up to {:.2e} (oracle {:.2e}), momentum drift up to {:.1e} (oracle {:.1e})",
                     find_max_drift(&TrajectorySeries::energy_drift),
                     find_max_drift(&TrajectorySeries::oracle_energy_drift),
                     find_max_drift(&TrajectorySeries::momentum_drift),
                     find_max_drift(&TrajectorySeries::oracle_momentum_drift));
}

}  // namespace plumbline::properties::checks
