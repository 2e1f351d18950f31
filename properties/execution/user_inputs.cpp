#include "properties/execution/user_inputs.hpp"

#include <fmt/core.h>

#include "oracle/coincidence.hpp"

namespace plumbline::properties {

UserInput make_snapshot_input(const SuiteConfig& config) {
  const Problem& snapshot = *config.snapshot;
  if (snapshot.law.eps2 == 0) {
    oracle::require_distinct_positions(snapshot.bodies, oracle::make_index_range(0, snapshot.bodies.size()));
  }
  return {"the snapshot", snapshot};
}

UserInput make_golden_input(const golden::Scenario& scenario) {
  return {fmt::format("{}.golden", scenario.name), {.bodies = scenario.bodies, .law = scenario.law}};
}

void report_unchecked_input(CheckContext& context, const UserInput& input, std::string_view reason) {
  context.get_result().unchecked_inputs.push_back(fmt::format("{} was not checked: {}", input.name, reason));
}

std::optional<UserEvaluation> evaluate_user_input(CheckContext& context, const UserInput& input,
                                                  double theta) {
  Problem requested_problem = input.problem;
  requested_problem.theta = theta;
  requested_problem.potential_requested = context.get_kernel().computes_potential();
  auto problem = context.get_domain().round_user_problem(std::move(requested_problem));
  if (!problem) {
    context.count_excluded_case();
    report_unchecked_input(context, input, problem.error());
    return std::nullopt;
  }
  std::optional<Evaluation> evaluation = context.evaluate_field(*problem);
  if (!evaluation) {
    report_unchecked_input(context, input, context.get_last_limit_message());
    return std::nullopt;
  }
  if (problem->bodies.size() > input.problem.bodies.size()) {
    context.get_result().limits.push_back(
        fmt::format("{} was padded to N = {} with massless bodies", input.name, problem->bodies.size()));
  }
  return UserEvaluation{std::move(*problem), std::move(*evaluation)};
}

}  // namespace plumbline::properties
