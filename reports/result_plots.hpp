#pragma once

#include <optional>
#include <vector>

#include "reports/plot.hpp"
#include "reports/run_result.hpp"

// The plots of the HTML report.
namespace plumbline::reports {

/// Speed against accuracy, or nothing if no kernel was timed.
std::optional<Plot> make_speed_plot(const RunResult& run);

/// The missing and repeated pairs, or nothing if the diagnosis has no pair map.
std::optional<Plot> make_pair_map_plot(const KernelResult& result);

/// The orbits, and the drifts of energy and momentum of the kernel and the oracle.
std::vector<Plot> make_trajectory_plots(const properties::TrajectorySeries& trajectory);

}  // namespace plumbline::reports
