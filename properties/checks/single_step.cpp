#include "properties/checks/single_step.hpp"

#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {

std::optional<Problem> adapt_step_problem(CheckContext& context, Problem problem, double dt) {
  const double time_ratio = dt / context.get_contract().fixed_dt.value_or(dt);
  for (Body& body : problem.bodies) body.velocity = time_ratio * body.velocity;
  return context.adapt_problem(scale_problem(std::move(problem), 1, time_ratio * time_ratio));
}

std::optional<StepResult> run_single_step(CheckContext& context, const Problem& before, Scheme scheme,
                                          double dt) {
  const std::optional<Bodies> after = context.advance_bodies(before, scheme, {.dt = dt});
  if (!after) return std::nullopt;
  const StepRecord step{before, *after, scheme, dt};
  StepResult result{*after,
                    compute_expected_states(step, context.get_contract(), context.get_reference_cache())};
  result.comparison = compare_step(step, result.expected_states);
  return result;
}

}  // namespace plumbline::properties::checks
