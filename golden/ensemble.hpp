#pragma once

#include <vector>

#include "golden/scenario_config.hpp"

namespace plumbline::golden {

/// The largest body count for which a golden file stores ensemble spreads. Computing them takes 17 oracle
/// runs per trajectory: 16 perturbed and one unperturbed.
inline constexpr std::size_t max_ensemble_body_count = 2048;

/// Runs the perturbed ensemble, and returns its spread at each of trajectory.checkpoint_steps.
std::vector<SpreadByPrecision> compute_ensemble_spreads(const ScenarioConfig& config,
                                                        const TrajectoryConfig& trajectory);

}  // namespace plumbline::golden
