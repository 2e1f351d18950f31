#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "properties/validation/comparison.hpp"
#include "properties/validation/reference_cache.hpp"

// Error bounds for a single step. Each step is compared with the oracle's step from the same initial state,
// so the bounds do not grow with time. docs/tolerances.md derives them.
namespace plumbline::properties {

/// The stages after the first. They kick with the field at the final positions.
constexpr std::span<const IntegratorStage> get_closing_kicks(const Integrator& integrator) {
  return integrator.stages.subspan(1);
}

static_assert(std::ranges::none_of(integrators,
                                   [](const Integrator& integrator) {
                                     return std::ranges::any_of(get_closing_kicks(integrator),
                                                                &IntegratorStage::changes_position);
                                   }),
              "the step bounds require that only the first stage of an integrator changes the positions");

/// The reference state of one body after a step, with a bound on the error of each component.
struct ExpectedState {
  std::size_t body = 0;  ///< The body's index.
  Vector3<oracle::DoubleDouble> position, velocity;
  Vec3 position_bound, velocity_bound;
};

/// Bounds on the distance of any body of the kernel's actual initial state from StepRecord::before.
struct StateUncertainty {
  double position = 0;
  double velocity = 0;
};

/// The input and output of one step of the kernel.
struct StepRecord {
  const Problem& before;
  const Bodies& after;  ///< The closing kicks are evaluated at these positions.
  Scheme scheme = Scheme::kick_drift;
  double dt = 0;
  StateUncertainty uncertainty;
};

std::vector<ExpectedState> compute_expected_states(const StepRecord& step, const Contract& contract,
                                                   ReferenceCache& reference_cache);

/// Compares the positions and velocities with their bounds, and requires unchanged masses.
Comparison compare_step(const StepRecord& step, std::span<const ExpectedState> expected_states);

/// A copy of `problem` with the positions of `bodies`, rounded to `precision`.
Problem replace_positions(Problem problem, const Bodies& bodies, Precision precision);

}  // namespace plumbline::properties
