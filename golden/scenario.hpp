#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/integrators.hpp"
#include "oracle/forces.hpp"
#include "oracle/invariants.hpp"
#include "plumbline/core/bodies.hpp"

namespace plumbline::golden {

/// The maximum deviation, over all steps so far, of an ensemble of oracle runs from the unperturbed run. The
/// perturbations are the rounding errors that the default contract allows.
struct EnsembleSpread {
  double position = 0;  ///< The maximum distance of a body from its position in the unperturbed run.
  double energy = 0;
};

/// One spread for f32 and one for f64 rounding errors, indexed by the value of Precision.
using SpreadByPrecision = std::array<EnsembleSpread, 2>;

struct Checkpoint {
  std::uint64_t step = 0;
  std::vector<BasicBody<oracle::DoubleDouble>> bodies;
  oracle::Invariants invariants;
  std::optional<SpreadByPrecision> spread;  ///< Absent if the body count exceeds max_ensemble_body_count.
};

/// The exact iterates of a discrete scheme. The first checkpoint is step 0.
struct Trajectory {
  Scheme scheme = Scheme::leapfrog;
  double dt = 0;
  std::vector<Checkpoint> checkpoints;
};

/// The solution of the equations of motion at one time; `true-state` in the file.
struct ReferenceState {
  double time = 0;
  std::vector<BasicBody<oracle::DoubleDouble>> bodies;
  oracle::Invariants invariants;
};

/// The content of one golden file: the inputs and the oracle's results.
struct Scenario {
  std::string name;
  Bodies bodies;
  ForceLaw law;
  /// The initial acceleration and potential of each body. Force::magnitude is 0: the file does not store it.
  std::vector<oracle::Force> forces;
  std::vector<Trajectory> trajectories;
  /// Sorted by increasing time; the initial state (time 0) is not included. May be empty.
  std::vector<ReferenceState> reference_states;
  std::string description;
};

/// The directory of the bundled golden files.
std::filesystem::path get_bundled_directory();

/// Throws InputError if the file is missing, corrupt or edited.
Scenario load_scenario(const std::filesystem::path& path);

/// Loads every file in the directory's index, ordered by body count. Throws like load_scenario.
std::vector<Scenario> load_directory(const std::filesystem::path& directory);

}  // namespace plumbline::golden
