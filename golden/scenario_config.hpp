#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "golden/scenario.hpp"
#include "model/integrators.hpp"
#include "plumbline/core/bodies.hpp"

namespace plumbline::golden {

struct TrajectoryConfig {
  Scheme scheme = Scheme::leapfrog;
  double dt = 0;
  std::vector<std::uint64_t> checkpoint_steps;  ///< Strictly increasing, starting at 0.
};

/// The inputs of a golden file.
struct ScenarioConfig {
  std::string name;
  std::string description;  ///< A single line of text, stored as `about` in the file.
  Bodies bodies;
  ForceLaw law;
  std::vector<TrajectoryConfig> trajectories;
  std::vector<double> reference_times;  ///< Strictly increasing and positive.
};

// These constants limit the time and memory that a file can make `golden verify` use.
inline constexpr std::size_t max_body_count = 1'000'000;
inline constexpr std::uint64_t max_step_count = 100'000'000;
inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30U;

/// Step 0 and at most `checkpoint_count` further steps up to `step_count`. They are denser at the start,
/// where chaotic divergence does not yet mask small faults.
std::vector<std::uint64_t> choose_checkpoint_steps(std::uint64_t step_count, std::uint64_t checkpoint_count);

/// Returns two configurations with these parameters: one for Scheme::kick_drift and one for Scheme::leapfrog.
std::vector<TrajectoryConfig> make_trajectory_configs(double dt,
                                                      const std::vector<std::uint64_t>& checkpoint_steps);

ScenarioConfig extract_config(const Scenario& scenario);

/// Throws InputError if `config` is invalid. The message states the rule that it violates.
void validate_config(const ScenarioConfig& config);

/// A valid name is safe as a file name: letters, digits, '-', '_' and '.', and no leading '.'.
bool is_valid_name(std::string_view name);

/// Replaces each invalid character with '_', and truncates to the maximum length.
std::string sanitize_name(std::string text);

/// The inputs of the bundled golden files.
std::vector<ScenarioConfig> make_bundled_configs();

}  // namespace plumbline::golden
