#include "golden/scenario_config.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "support/errors.hpp"

namespace plumbline::golden {
namespace {

constexpr std::size_t max_name_length = 100;

/// The estimated size of one body's line in a stored state: six numbers of 24 digits, with signs, exponents
/// and spaces.
constexpr std::size_t bytes_per_row = 6 * 32;

template <class Value>
bool is_strictly_increasing(const std::vector<Value>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

void validate_trajectory(const TrajectoryConfig& trajectory) {
  if (!std::isfinite(trajectory.dt) || trajectory.dt <= 0) {
    throw InputError(fmt::format("dt = {}; expected a finite value > 0", trajectory.dt));
  }
  const auto& steps = trajectory.checkpoint_steps;
  if (steps.size() < 2 || steps.front() != 0 || !is_strictly_increasing(steps) ||
      steps.back() > max_step_count) {
    throw InputError(
        fmt::format("the checkpoints of the {} trajectory must increase from step 0 to at most {}",
                    trajectory.scheme, max_step_count));
  }
}

}  // namespace

std::vector<std::uint64_t> choose_checkpoint_steps(std::uint64_t step_count, std::uint64_t checkpoint_count) {
  if (step_count < 1 || step_count > max_step_count) {
    throw InputError(fmt::format("steps = {}; expected a value from 1 to {}", step_count, max_step_count));
  }
  std::vector<std::uint64_t> steps{0};
  for (std::uint64_t k = 1; k <= checkpoint_count && steps.back() < step_count; ++k) {
    steps.push_back(std::max(steps.back() + 1, step_count * k * k / (checkpoint_count * checkpoint_count)));
  }
  return steps;
}

std::vector<TrajectoryConfig> make_trajectory_configs(double dt,
                                                      const std::vector<std::uint64_t>& checkpoint_steps) {
  return {{Scheme::kick_drift, dt, checkpoint_steps}, {Scheme::leapfrog, dt, checkpoint_steps}};
}

ScenarioConfig extract_config(const Scenario& scenario) {
  ScenarioConfig config{scenario.name, scenario.description, scenario.bodies, scenario.law};
  for (const Trajectory& trajectory : scenario.trajectories) {
    config.trajectories.push_back(
        {trajectory.scheme, trajectory.dt,
         trajectory.checkpoints | std::views::transform(&Checkpoint::step) | std::ranges::to<std::vector>()});
  }
  for (const ReferenceState& state : scenario.reference_states) config.reference_times.push_back(state.time);
  return config;
}

bool is_valid_name(std::string_view name) { return name == sanitize_name(std::string(name)); }

std::string sanitize_name(std::string text) {
  constexpr std::string_view valid_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  text.resize(std::clamp<std::size_t>(text.size(), 1, max_name_length));
  std::ranges::replace_if(text, [&](char character) { return !valid_characters.contains(character); }, '_');
  if (text.front() == '.') text.front() = '_';
  return text;
}

void validate_config(const ScenarioConfig& config) {
  if (!is_valid_name(config.name)) {
    throw InputError(fmt::format("name = '{:.120}'; expected at most {} letters, digits, '-', '_' and '.'",
                                 config.name, max_name_length));
  }
  if (config.bodies.empty() || config.bodies.size() > max_body_count) {
    throw InputError(fmt::format("N = {}; expected 1 to {} bodies in a golden file", config.bodies.size(),
                                 max_body_count));
  }
  std::size_t table_count = 2 + config.reference_times.size();
  for (const TrajectoryConfig& trajectory : config.trajectories) {
    validate_trajectory(trajectory);
    table_count += trajectory.checkpoint_steps.size() - 1;
  }
  const auto is_valid_time = [](double time) { return std::isfinite(time) && time > 0; };
  if (!std::ranges::all_of(config.reference_times, is_valid_time) ||
      !is_strictly_increasing(config.reference_times)) {
    throw InputError(fmt::format(
        "reference state times = {}; expected finite, positive and distinct values in increasing order",
        fmt::join(config.reference_times, ", ")));
  }
  if (table_count * (config.bodies.size() + 5) * bytes_per_row > max_file_bytes) {
    throw InputError(fmt::format("{} tables of {} bodies would exceed the 1 GiB limit of a golden file",
                                 table_count, config.bodies.size()));
  }
}

}  // namespace plumbline::golden
