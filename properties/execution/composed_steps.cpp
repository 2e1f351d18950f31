#include "properties/execution/composed_steps.hpp"

#include "properties/bounds/force_bounds.hpp"
#include "properties/execution/errors.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties {
namespace {

void apply_stage(const IntegratorStage& stage, double dt, const std::vector<Vec3>& accelerations,
                 Precision precision, Bodies& bodies) {
  for (std::size_t i = 0; i < accelerations.size(); ++i) {
    Body& body = bodies[i];
    if (stage.changes_position()) {
      const Vec3 drift_velocity = stage.drift * body.velocity + stage.kick_in_drift * dt * accelerations[i];
      body.position = round_to_precision(body.position + dt * drift_velocity, precision);
    }
    body.velocity = round_to_precision(body.velocity + stage.kick * dt * accelerations[i], precision);
  }
}

}  // namespace

Bodies compose_steps(Problem problem, Scheme scheme, const StepParameters& step_parameters,
                     const Domain& domain, const AccelerationFunction& compute_accelerations) {
  const Precision precision = get_working_precision(domain.get_contract());
  std::vector<Vec3> accelerations = compute_accelerations(problem);
  const Problem initial_problem = problem;
  bool have_positions_changed = false;
  for (std::uint64_t step = 0; step < step_parameters.step_count; ++step) {
    for (const IntegratorStage& stage : get_integrator(scheme).stages) {
      if (have_positions_changed) {
        if (!compute_extent(problem.bodies).is_finite) return problem.bodies;
        if (!domain.allows_transition(initial_problem, problem)) throw SafeRangeError();
        accelerations = compute_accelerations(problem);
      }
      apply_stage(stage, step_parameters.dt, accelerations, precision, problem.bodies);
      have_positions_changed = stage.changes_position();
    }
  }
  return problem.bodies;
}

std::vector<Vec3> compute_reference_accelerations(const Problem& problem) {
  std::vector<Vec3> accelerations;
  for (const auto& force : oracle::compute_forces(problem.bodies, problem.law)) {
    accelerations.push_back(round_to_double(force.acceleration));
  }
  return accelerations;
}

Bodies compute_reference_steps(Problem problem, Scheme scheme, const StepParameters& step_parameters) {
  return compose_steps(std::move(problem), scheme, step_parameters, Domain({}),
                       compute_reference_accelerations);
}

}  // namespace plumbline::properties
