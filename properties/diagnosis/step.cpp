// Kernels whose forces are correct, but whose time step is not the declared one.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "properties/diagnosis/formatting.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/execution/composed_steps.hpp"
#include "properties/execution/step_bounds.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// One long step of a small nominal problem.
struct StepExperiment {
  Problem problem;
  double dt = 0;
  Bodies final_bodies;
  std::vector<ExpectedState> expected_states;
};

std::string format_scheme_mismatch(std::string_view actual_scheme, const Contract& contract) {
  return fmt::format("the step is {}, not {}", actual_scheme, get_enum_name(*contract.scheme));
}

/// Returns an explanation if `candidate` differs from the kernel's contract and the step passes under it.
std::optional<Explanation> try_step_contract(DiagnosisContext& context, const StepExperiment& step,
                                             const Contract& candidate, std::string message) {
  if (candidate == context.get_contract() || !context.is_passing_under(candidate, step.problem)) {
    return std::nullopt;
  }
  return make_explanation(FaultKind::scheme, std::move(message), make_replacement_patch(candidate));
}

/// The relative tolerance of a constant that is measured from one step.
double compute_constant_tolerance(const Contract& contract) {
  return 64 * get_unit_roundoff(get_working_precision(contract));
}

std::optional<Explanation> diagnose_other_scheme(DiagnosisContext& context, const StepExperiment& step) {
  for (const std::string_view name : list_enum_names(Scheme{})) {
    Contract candidate = context.get_contract();
    const std::string message = format_scheme_mismatch(name, candidate);
    candidate.scheme = parse_enum<Scheme>(name);
    if (auto explanation = try_step_contract(context, step, candidate, message)) return explanation;
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_damping(DiagnosisContext& context, const StepExperiment& step) {
  Contract candidate = context.get_contract();
  const Vec3 undamped_velocity = 1 / candidate.damping * round_to_double(step.expected_states[0].velocity);
  const double damping =
      dot(step.final_bodies[0].velocity, undamped_velocity) / dot(undamped_velocity, undamped_velocity);
  candidate.damping = find_shortest_decimal(damping, compute_constant_tolerance(candidate));
  if (!(candidate.damping > 0)) return std::nullopt;
  return try_step_contract(context, step, candidate,
                           fmt::format("each step multiplies the velocities by {}", candidate.damping));
}

std::optional<Explanation> diagnose_hard_coded_dt(DiagnosisContext& context, const StepExperiment& step) {
  Contract candidate = context.get_contract();
  const Body& initial_body = step.problem.bodies[0];
  const Body& final_body = step.final_bodies[0];
  const Vec3 drift_velocity =
      candidate.scheme == Scheme::kick_drift ? final_body.velocity : initial_body.velocity;
  const double dt =
      dot(final_body.position - initial_body.position, drift_velocity) / dot(drift_velocity, drift_velocity);
  if (!(dt > 0)) return std::nullopt;
  candidate.fixed_dt = find_shortest_decimal(dt, std::min(0.01, compute_constant_tolerance(candidate) / dt));
  return try_step_contract(
      context, step, candidate,
      fmt::format("the step length is always {}, whatever is passed", *candidate.fixed_dt));
}

std::optional<Explanation> diagnose_changed_masses(DiagnosisContext& /*context*/,
                                                   const StepExperiment& step) {
  const auto has_changed_mass = [&](const ExpectedState& expected) {
    return step.final_bodies[expected.body].mass != step.problem.bodies[expected.body].mass;
  };
  if (std::ranges::none_of(step.expected_states, has_changed_mass)) return std::nullopt;
  return make_explanation(FaultKind::step, "the step changes the masses, or leaves them unwritten");
}

/// The reference accelerations, in the contract's sign convention, after a drift for the time `drift_dt`.
std::vector<Vec3> compute_drifted_accelerations(Problem problem, double drift_dt, const Contract& contract) {
  for (Body& body : problem.bodies) body.position += drift_dt * body.velocity;
  std::vector<Vec3> accelerations = compute_reference_accelerations(problem);
  if (contract.sign == ForceSign::repulsive) {
    std::ranges::transform(accelerations, accelerations.begin(), std::negate{});
  }
  return accelerations;
}

/// The time t such that every velocity changed by t times its acceleration, if there is one.
std::optional<double> fit_kick_duration(const StepExperiment& step, const std::vector<Vec3>& accelerations) {
  const auto get_velocity_change = [&](std::size_t i) {
    return step.final_bodies[i].velocity - step.problem.bodies[i].velocity;
  };
  const double duration =
      dot(get_velocity_change(0), accelerations[0]) / dot(accelerations[0], accelerations[0]);
  for (std::size_t i = 0; i < accelerations.size(); ++i) {
    const Vec3 kick = duration * accelerations[i];
    if (!(norm(get_velocity_change(i) - kick) <= 1e-3 * norm(kick) + 1e-6)) return std::nullopt;
  }
  return duration;
}

/// Recognizes the schemes that start with a drift, which no contract can declare.
std::optional<Explanation> diagnose_initial_drift(DiagnosisContext& context, const StepExperiment& step) {
  const Contract& contract = context.get_contract();
  for (const auto& [drift_fraction, name] : {std::pair{1.0, "drift-kick"}, {0.5, "drift-kick-drift"}}) {
    const std::optional<double> duration = fit_kick_duration(
        step, compute_drifted_accelerations(step.problem, drift_fraction * step.dt, contract));
    if (duration && std::abs(*duration / step.dt - 1) < 1e-3) {
      return make_explanation(FaultKind::scheme, format_scheme_mismatch(name, contract));
    }
  }
  return std::nullopt;
}

/// Locates the fault in the kick or the drift, from which velocities and positions are correct.
std::optional<Explanation> diagnose_wrong_stage(DiagnosisContext& context, const StepExperiment& step) {
  const auto has_correct_velocity = [&](const ExpectedState& expected) {
    const Vec3 error = compute_error(step.final_bodies[expected.body].velocity, expected.velocity);
    return norm(error) <= norm(expected.velocity_bound);
  };
  const auto has_correct_position = [&](const ExpectedState& expected) {
    const Vec3 error = compute_error(step.final_bodies[expected.body].position, expected.position);
    return norm(error) <= norm(expected.position_bound);
  };
  if (std::ranges::all_of(step.expected_states, has_correct_velocity)) {
    return make_explanation(FaultKind::step,
                            "the velocities are right, but the drift of the positions is not");
  }
  KernelUnderTest step_kernel = make_step_only_kernel(context);
  const TestCaseResult force_result =
      run_test_case(step_kernel, context.get_reference_cache(), {.problem = step.problem});
  if (context.get_contract().scheme == Scheme::leapfrog &&
      std::ranges::all_of(step.expected_states, has_correct_position)) {
    return make_explanation(FaultKind::step,
                            "the first half kick and the drift are right, but the second half kick is not");
  }
  // A wrong force also causes a wrong step, and the force hypotheses identify it more precisely.
  if (force_result.has_failed()) return std::nullopt;
  if (std::ranges::any_of(step.expected_states, has_correct_velocity)) {
    return make_explanation(FaultKind::race,
                            "positions are updated in place while other bodies still need the old ones");
  }
  return make_explanation(FaultKind::step, "the forces are right, but the kick of a moving body is not");
}

std::optional<Explanation> diagnose_state_between_steps(DiagnosisContext& context) {
  TestCase first_step = context.get_failing_case();
  if (first_step.step_parameters.step_count <= 1) return std::nullopt;
  first_step.step_parameters.step_count = 1;
  const std::optional<TestCaseResult> result = context.run_within_budget(first_step);
  if (!result || result->has_failed()) return std::nullopt;
  return make_explanation(
      FaultKind::step,
      "one step is right, but several in one call are not: stale state is carried between steps");
}

}  // namespace

std::optional<Explanation> diagnose_wrong_step(DiagnosisContext& context) {
  const Contract& contract = context.get_contract();
  if (!contract.scheme) return std::nullopt;
  const std::size_t body_count = context.choose_distinguishing_body_count();
  Problem nominal_problem = scale_problem(context.make_nominal_problem(body_count), 1, 1.0 / body_count);
  nominal_problem.potential_requested = false;
  const std::optional<Problem> problem = context.get_domain().adapt_problem(nominal_problem);
  if (!problem) return std::nullopt;
  const StepParameters parameters{.dt = context.get_domain().adapt_step_length(0.3), .step_count = 1};
  const TestCase single_step{CaseKind::step, *problem, parameters};
  const std::optional<TestCaseResult> result = context.run_within_budget(single_step);
  if (!result || result->fault) return std::nullopt;
  if (!result->has_failed()) return diagnose_state_between_steps(context);

  KernelUnderTest& kernel = context.get_kernel_under_test();
  ReferenceCache& references = context.get_reference_cache();
  StepExperiment step{*problem, parameters.dt, kernel.advance_bodies(*problem, *contract.scheme, parameters)};
  step.expected_states = compute_expected_states({step.problem, step.final_bodies, *contract.scheme, step.dt},
                                                 contract, references);
  DiagnosisContext step_context(kernel, references, {single_step, *result});
  for (const auto hypothesis : {diagnose_other_scheme, diagnose_damping, diagnose_hard_coded_dt,
                                diagnose_changed_masses, diagnose_initial_drift, diagnose_wrong_stage}) {
    if (auto explanation = hypothesis(step_context, step)) return explanation;
  }
  return std::nullopt;
}

}  // namespace plumbline::properties::diagnostics
