#include "properties/checks/trajectory_cases.hpp"

#include <algorithm>
#include <cmath>

namespace plumbline::properties::checks {

std::vector<TrajectoryCase> list_trajectory_cases(CheckContext& context) {
  const std::optional<Scheme> kernel_scheme = context.get_contract().scheme;
  std::vector<TrajectoryCase> test_cases;
  for (const golden::Scenario& scenario : context.get_reference_cache().get_scenarios()) {
    const auto& trajectories = scenario.trajectories;
    if (kernel_scheme && !trajectories.empty()) {
      const auto match = std::ranges::find(trajectories, *kernel_scheme, &golden::Trajectory::scheme);
      test_cases.push_back(
          {scenario, match == trajectories.end() ? trajectories.front() : *match, *kernel_scheme});
      continue;
    }
    for (const golden::Trajectory& trajectory : trajectories) {
      test_cases.push_back({scenario, trajectory, trajectory.scheme});
    }
  }
  return test_cases;
}

Problem make_scenario_problem(const golden::Scenario& scenario) {
  return {.bodies = scenario.bodies, .law = scenario.law};
}

std::optional<Problem> make_initial_state(CheckContext& context, const golden::Scenario& scenario,
                                          double theta) {
  Problem stored_problem = make_scenario_problem(scenario);
  stored_problem.theta = theta;
  if (context.get_reference_cache().is_user_scenario(scenario)) {
    auto user_state = context.get_domain().round_user_problem(std::move(stored_problem));
    if (user_state) return std::move(*user_state);
    context.count_excluded_case();
    return std::nullopt;
  }
  std::optional<Problem> state = context.adapt_problem(std::move(stored_problem));
  if (!state) return std::nullopt;
  const Precision precision = get_working_precision(context.get_contract());
  const std::span bodies(state->bodies);
  const std::size_t stored_count = scenario.bodies.size();
  const bool is_equivalent =
      state->law == round_to_precision(scenario.law, precision) &&
      std::ranges::equal(bodies.first(stored_count), round_to_precision(scenario.bodies, precision)) &&
      std::ranges::all_of(bodies.subspan(stored_count), [](const Body& body) { return body.mass == 0; });
  if (is_equivalent) return state;
  context.count_excluded_case();
  return std::nullopt;
}

std::optional<Problem> make_initial_state(CheckContext& context, const TrajectoryCase& test_case,
                                          double theta) {
  if (test_case.scheme != test_case.trajectory.scheme) return std::nullopt;
  const double dt = test_case.trajectory.dt;
  if (context.get_contract().fixed_dt.value_or(dt) == dt) {
    return make_initial_state(context, test_case.scenario, theta);
  }
  context.count_excluded_case();
  return std::nullopt;
}

double compute_rms_distance(const std::vector<BasicBody<oracle::DoubleDouble>>& reference_bodies,
                            const Bodies& bodies) {
  double sum_of_squares = 0;
  for (std::size_t i = 0; i < reference_bodies.size(); ++i) {
    const Vec3 error = compute_error(bodies[i].position, reference_bodies[i].position);
    sum_of_squares += dot(error, error);
  }
  return std::sqrt(sum_of_squares / reference_bodies.size());
}

}  // namespace plumbline::properties::checks
