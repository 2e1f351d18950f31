#pragma once

#include <vector>

#include "properties/execution/check_context.hpp"
#include "properties/execution/step_bounds.hpp"

namespace plumbline::properties::checks {

/// Adapts a problem to the domain. If the contract has a fixed_dt, the masses and velocities are scaled so
/// that a step of that length is equivalent to one of length `dt`.
std::optional<Problem> adapt_step_problem(CheckContext& context, Problem problem, double dt);

struct StepResult {
  Bodies after;
  std::vector<ExpectedState> expected_states;
  Comparison comparison;
};

/// Takes one step from a state in the domain and compares it with the oracle's, without recording the
/// comparison. Returns nothing on a LimitError.
std::optional<StepResult> run_single_step(CheckContext& context, const Problem& before, Scheme scheme,
                                          double dt);

}  // namespace plumbline::properties::checks
