#include "reports/result_plots.hpp"

#include <fmt/core.h>

#include <ranges>

namespace plumbline::reports {
namespace {

using Shape = Series::Shape;

constexpr std::size_t blue = 0;
constexpr std::size_t orange = 1;
constexpr std::size_t red = 3;

std::vector<Point> make_points(const std::vector<double>& xs, const std::vector<double>& ys) {
  std::vector<Point> points;
  for (const auto [x, y] : std::views::zip(xs, ys)) points.push_back({x, y});
  return points;
}

Plot make_drift_plot(const properties::TrajectorySeries& trajectory, const char* title, const char* formula,
                     const std::vector<double>& kernel, const std::vector<double>& oracle) {
  return {.title = title,
          .x = {"time"},
          .y = {formula},
          .series = {{"kernel", Shape::line, blue, make_points(trajectory.time, kernel)},
                     {"oracle", Shape::dashes, orange, make_points(trajectory.time, oracle)}}};
}

Plot make_orbit_plot(const properties::TrajectorySeries& trajectory) {
  Plot plot{.title = "Orbits", .x = {"x"}, .y = {"y"}, .equal_scales = true};
  for (const std::vector<Vec3>& orbit : trajectory.orbits) {
    Series path{.color = plot.series.size()};
    for (const Vec3& position : orbit) path.points.push_back({position.x, position.y});
    plot.series.push_back(std::move(path));
  }
  return plot;
}

}  // namespace

std::optional<Plot> make_speed_plot(const RunResult& run) {
  Plot plot{.title = "Speed against accuracy", .x = {"median |da| / |a|", true}, .y = {"pairs / s", true}};
  for (const KernelResult& result : run.kernels) {
    if (!result.speed) continue;
    plot.series.push_back({fmt::format("{} (N = {})", result.info.name, result.speed->body_count),
                           Shape::dots,
                           plot.series.size(),
                           {{result.speed->error.median, result.speed->pairs_per_second}}});
  }
  return plot.series.empty() ? std::nullopt : std::optional(plot);
}

std::optional<Plot> make_pair_map_plot(const KernelResult& result) {
  const properties::CheckResult* check_result = result.suite_result.find_diagnosed_failure();
  if (check_result == nullptr || check_result->failure->diagnosis->pair_map.empty()) return std::nullopt;
  const properties::Diagnosis& diagnosis = *check_result->failure->diagnosis;
  const auto n = static_cast<double>(diagnosis.pair_map_body_count);
  const Series outline{"", Shape::dashes, blue, {{0, 0}, {n, 0}, {n, n}, {0, n}, {0, 0}}};
  Series missing{"never summed", Shape::boxes, red};
  Series repeated{"summed more than once", Shape::boxes, orange};
  for (const properties::PairBlock& block : diagnosis.pair_map) {
    std::vector<Point>& corners = (block.multiplicity == 0 ? missing : repeated).points;
    corners.push_back({static_cast<double>(block.first_source), static_cast<double>(block.first_target)});
    corners.push_back({static_cast<double>(block.end_source), static_cast<double>(block.end_target)});
  }
  return Plot{.title = fmt::format("Faulty pairs at N = {}", diagnosis.pair_map_body_count),
              .x = {"source"},
              .y = {"target"},
              .series = {outline, missing, repeated}};
}

std::vector<Plot> make_trajectory_plots(const properties::TrajectorySeries& trajectory) {
  return {make_orbit_plot(trajectory),
          make_drift_plot(trajectory, "Energy drift", "(E - E0) / |E0|", trajectory.energy_drift,
                          trajectory.oracle_energy_drift),
          make_drift_plot(trajectory, "Momentum drift", "|P - P0|", trajectory.momentum_drift,
                          trajectory.oracle_momentum_drift)};
}

}  // namespace plumbline::reports
