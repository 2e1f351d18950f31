#pragma once

#include <vector>

#include "properties/execution/check_context.hpp"

// Turns golden scenarios and trajectories into inputs for a kernel.
namespace plumbline::properties::checks {

struct TrajectoryCase {
  const golden::Scenario& scenario;
  const golden::Trajectory& trajectory;
  Scheme scheme;  ///< The kernel's scheme if it has one, which may differ from trajectory.scheme.
};

/// Every golden trajectory for a kernel without a scheme. Otherwise one per scenario, with the kernel's
/// scheme if there is one.
std::vector<TrajectoryCase> list_trajectory_cases(CheckContext& context);

/// The scenario's inputs, not yet adapted to a contract.
Problem make_scenario_problem(const golden::Scenario& scenario);

/// The scenario's inputs, rounded and padded with massless bodies. If the contract requires any other change,
/// counts the case as excluded and returns nothing.
std::optional<Problem> make_initial_state(CheckContext& context, const golden::Scenario& scenario,
                                          double theta = 0);

/// The same, but also requires that the kernel supports the trajectory's scheme and step length.
std::optional<Problem> make_initial_state(CheckContext& context, const TrajectoryCase& test_case,
                                          double theta = 0);

/// The RMS distance between corresponding bodies. Padding at the end of `bodies` is ignored.
double compute_rms_distance(const std::vector<BasicBody<oracle::DoubleDouble>>& reference_bodies,
                            const Bodies& bodies);

}  // namespace plumbline::properties::checks
