// The checks `steps` and `time-reversal`.
#include <array>

#include "properties/checks/checks.hpp"
#include "properties/checks/generated_problems.hpp"
#include "properties/checks/single_step.hpp"
#include "properties/checks/trajectory_cases.hpp"
#include "properties/execution/composed_steps.hpp"
#include "properties/inputs/body_counts.hpp"
#include "properties/inputs/edge_cases.hpp"
#include "properties/inputs/generators.hpp"
#include "properties/inputs/pair_coverage.hpp"

namespace plumbline::properties::checks {
namespace {

void expect_steps(CheckContext& context, const Problem& requested_problem, Scheme scheme,
                  const StepParameters& step_parameters) {
  const std::optional<Problem> problem = adapt_step_problem(context, requested_problem, step_parameters.dt);
  if (!problem) return;
  const double dt = context.get_domain().adapt_step_length(step_parameters.dt);
  if (context.get_contract().scheme) {
    context.expect_test_case({CaseKind::step, *problem, {dt, step_parameters.step_count}});
  } else if (const auto step = run_single_step(context, *problem, scheme, dt)) {
    context.record_comparison(step->comparison, *problem);
  }
}

/// Long steps distinguish the schemes, and calls with several steps test the state kept between steps.
void check_nominal_steps(CheckContext& context, Scheme scheme) {
  constexpr std::array<std::size_t, 8> requested_counts{1, 2, 3, 5, 33, 70, 257, 600};
  for (const std::size_t body_count : context.get_domain().round_body_counts(requested_counts)) {
    Random random = context.make_random(body_count);
    Problem problem = make_nominal_step_problem(body_count, random);
    expect_steps(context, problem, scheme, {random.sample_log_uniform(-3, -2), 1});
    expect_steps(context, problem, scheme, {random.sample_log_uniform(-6, -5), 3});
    problem.law.eps2 = 0;
    problem.bodies[body_count / 2].mass = 0;
    expect_steps(context, problem, scheme, {random.sample_log_uniform(-14, -8), 1});
    // High speeds detect a clamped velocity, and a very long step detects a clamped dt.
    for (Body& body : problem.bodies) body.velocity = random.sample_log_uniform(-12, 16) * body.velocity;
    expect_steps(context, problem, scheme, {random.sample_log_uniform(-8, -6), 1});
    const double long_dt = random.sample_log_uniform(4, 8);
    expect_steps(context, scale_problem(make_nominal_problem(body_count, random), 0x1p8, 1), scheme,
                 {long_dt, 1});
  }
}

/// The step may have separate code paths for edge cases and for large systems.
void check_edge_case_steps(CheckContext& context, Scheme scheme) {
  Random random = context.make_random();
  const Problem nominal_problem =
      make_nominal_step_problem(context.get_domain().round_body_count(35), random);
  for (const EdgeCase& edge_case : list_edge_cases()) {
    Problem problem = nominal_problem;
    edge_case.transform_problem(problem);
    context.set_case_name(edge_case.name);
    expect_steps(context, problem, scheme, {random.sample_log_uniform(-4, -3), 1});
  }
  context.set_case_name({});
  constexpr DeviceTable<std::size_t> large_body_counts{.simulated = 1031, .cpu = 2053, .gpu = 16411};
  const std::size_t body_count =
      context.get_domain().round_body_count(large_body_counts[context.get_kernel().get_device_class()]);
  const double dt = random.sample_log_uniform(-3, -2);
  expect_steps(context, make_nominal_step_problem(body_count, random), scheme, {dt, 1});
}

/// For a kernel with both entry points. The force checks call only compute_forces, and the step may have its
/// own pair loop.
void check_step_pair_coverage(CheckContext& context, Scheme scheme) {
  const Contract& contract = context.get_contract();
  const std::size_t max_body_count = std::min(estimate_max_source_count(contract), 1025UZ);
  const BodyCountTable table =
      make_body_count_table(context.get_kernel().get_device_class(), /*thorough=*/false);
  for (const std::size_t count : context.get_domain().round_body_counts(table.dense)) {
    if (count > max_body_count) break;
    const PairCoverageConfig config{
        .body_count = count, .source_count = count, .is_softened = count % 2 == 0};
    expect_steps(context, make_pair_coverage_problem(config, contract), scheme, {0x1p-12, 1});
  }
}

Bodies round_bodies_to_double(const std::vector<BasicBody<oracle::DoubleDouble>>& reference_bodies) {
  Bodies bodies;
  for (const auto& body : reference_bodies) {
    bodies.push_back({round_to_double(body.position), round_to_double(body.velocity), body.mass.hi});
  }
  return bodies;
}

void check_steps_from_checkpoints(CheckContext& context, const TrajectoryCase& test_case) {
  const bool is_simulated = context.get_kernel().get_device_class() == DeviceClass::simulated;
  const bool is_composed = !context.get_contract().scheme;
  // Composed steps add little to the force checks, so large ones run only in thorough mode.
  const double default_pair_count = is_composed ? 2e6 : is_simulated ? 4e6 : 4e7;
  const double max_pair_count = context.get_config().thorough ? 2e8 : default_pair_count;
  const double body_count = context.get_domain().round_body_count(test_case.scenario.bodies.size());
  double pair_count = 0;
  context.set_case_name(test_case.scenario.name);
  Problem state = make_scenario_problem(test_case.scenario);
  for (const golden::Checkpoint& checkpoint : test_case.trajectory.checkpoints) {
    pair_count += body_count * body_count;
    if (pair_count > max_pair_count && (is_composed || checkpoint.step > 0)) break;
    state.bodies = round_bodies_to_double(checkpoint.bodies);
    expect_steps(context, state, test_case.scheme, {test_case.trajectory.dt, 1});
  }
}

}  // namespace

void check_steps(CheckContext& context) {
  if (const std::optional<Scheme> scheme = context.get_contract().scheme) {
    check_nominal_steps(context, *scheme);
    check_edge_case_steps(context, *scheme);
    if (context.get_kernel().uses_forces()) check_step_pair_coverage(context, *scheme);
  } else {
    context.get_result().detail = "steps of both schemes composed from the kernel's forces";
  }
  for (const TrajectoryCase& test_case : list_trajectory_cases(context)) {
    check_steps_from_checkpoints(context, test_case);
  }
}

void check_time_reversal(CheckContext& context) {
  const Scheme scheme = context.get_contract().scheme.value_or(default_scheme);
  check_generated_problems(context, [&](const Problem& initial_state, Random& random) {
    const double dt = context.get_domain().adapt_step_length(random.sample_log_uniform(-12, -6));
    const std::optional<StepResult> forward = run_single_step(context, initial_state, scheme, dt);
    if (!forward) return;
    Problem reversed_state = initial_state;
    reversed_state.bodies = forward->after;
    reversed_state.potential_requested = false;
    for (Body& body : reversed_state.bodies) body.velocity = -body.velocity;
    if (!context.get_domain().contains_problem(reversed_state)) return context.count_excluded_case();
    const std::optional<StepResult> backward = run_single_step(context, reversed_state, scheme, dt);
    if (!backward) return;
    // The two kicks at the turning point cancel for any field, so only their rounding errors remain.
    Comparison comparison;
    for (std::size_t k = 0; k < forward->expected_states.size(); ++k) {
      const ExpectedState& expected = forward->expected_states[k];
      const Vec3& position = initial_state.bodies[expected.body].position;
      const Vec3 bound = expected.position_bound + dt * expected.velocity_bound +
                         backward->expected_states[k].position_bound;
      comparison.add("", expected.body, {position.x, position.y, position.z},
                     backward->after[expected.body].position, bound);
    }
    context.record_comparison(comparison, initial_state);
  });
}

}  // namespace plumbline::properties::checks
