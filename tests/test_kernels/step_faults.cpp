// Kernels whose time step is not the declared one.
#include <algorithm>

#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

/// A single-precision kernel that only takes steps.
TestKernel make_step_fault(const char* name, Scheme declared_scheme, ExpectedDiagnosis expected,
                           SingleStep take_step, ForceFunction forces = make_direct_sum(Precision::f32)) {
  return add_expected_diagnosis(
      expected, {.name = name,
                 .contract = {.precision = Precision::f32, .scheme = declared_scheme},
                 .steps = make_step_function(Precision::f32, std::move(forces), std::move(take_step))});
}

/// A double-precision kick-drift kernel whose separate force function is correct.
TestKernel make_fused_step_fault(const char* name, ExpectedDiagnosis expected, StepFunction steps) {
  return add_expected_diagnosis(expected, {name, add_scheme(f64_contract, Scheme::kick_drift),
                                           make_direct_sum(Precision::f64), std::move(steps)});
}

void take_drift_kick_step(Stepper& stepper, double dt) {
  stepper.apply_drift(dt);
  stepper.apply_kick(dt);
}

void take_drift_kick_drift_step(Stepper& stepper, double dt) {
  stepper.apply_drift(dt / 2);
  stepper.apply_kick(dt);
  stepper.apply_drift(dt / 2);
}

void take_step_with_half_kick(Stepper& stepper, double dt) {
  stepper.apply_kick(dt / 2);
  stepper.apply_drift(dt);
}

void take_step_with_half_drift(Stepper& stepper, double dt) {
  stepper.apply_kick(dt);
  stepper.apply_drift(dt / 2);
}

void take_step_with_damping(Stepper& stepper, double dt) {
  stepper.apply_kick(dt);
  stepper.apply_damping(0.999);
  stepper.apply_drift(dt);
}

void take_step_with_mass_update(Stepper& stepper, double dt) {
  take_kick_drift_step(stepper, dt);
  for (Body& body : stepper.get_bodies()) body.mass += dt;
}

/// Advances the bodies in two groups, like two thread blocks. The second reads the first's new positions.
void take_step_in_place(Stepper& stepper, double dt) {
  const std::size_t body_count = stepper.get_bodies().size();
  for (std::size_t group = 0; group < 2; ++group) {
    const std::vector<Vec3> accelerations = stepper.compute_accelerations();
    for (std::size_t i = group * body_count / 2; i < (group + 1) * body_count / 2; ++i) {
      Body& body = stepper.get_bodies()[i];
      body.velocity = stepper.add_scaled(body.velocity, dt, accelerations[i]);
      body.position = stepper.add_scaled(body.position, dt, body.velocity);
    }
  }
}

void take_step_with_clamped_velocity(Stepper& stepper, double dt) {
  stepper.apply_kick(dt);
  for (Body& body : stepper.get_bodies()) body.velocity.x = std::clamp(body.velocity.x, -1e3, 1e3);
  stepper.apply_drift(dt);
}

void advance_with_initial_accelerations(Problem& problem, const StepParameters& parameters) {
  const ForceFunction forces = make_direct_sum(Precision::f64);
  Stepper stepper(problem, forces, Precision::f64);
  const std::vector<Vec3> accelerations = stepper.compute_accelerations();
  for (std::uint64_t step = 0; step < parameters.step_count; ++step) {
    stepper.apply_kick(parameters.dt, accelerations);
    stepper.apply_drift(parameters.dt);
  }
}

void skip_partial_tile(Interaction<double>& pair) {
  if (pair.body_count > 128 && pair.j >= pair.body_count / 128 * 128) pair.multiplicity = 0;
}

}  // namespace

std::vector<TestKernel> list_step_faults() {
  return {
      make_step_fault("euler-for-kick-drift", Scheme::kick_drift, {"scheme", "the step is euler"},
                      take_euler_step),
      make_step_fault("kick-drift-for-leapfrog", Scheme::leapfrog, {"scheme", "the step is kick-drift"},
                      test::take_kick_drift_step),
      make_step_fault("drift-then-kick", Scheme::kick_drift, {"scheme", "drift-kick,"}, take_drift_kick_step),
      make_step_fault("drift-kick-drift", Scheme::leapfrog, {"scheme", "drift-kick-drift"},
                      take_drift_kick_drift_step),
      make_step_fault("second-half-kick-missing", Scheme::leapfrog, {"step", "second half kick"},
                      take_step_with_half_kick),
      make_step_fault("half-drift", Scheme::kick_drift, {"step", "drift"}, take_step_with_half_drift),
      make_step_fault("undeclared-damping", Scheme::kick_drift, {"scheme", "velocities by 0.999"},
                      take_step_with_damping),
      make_step_fault("dt-in-source", Scheme::kick_drift, {"scheme", "always 0.01"},
                      [](Stepper& stepper, double) { take_kick_drift_step(stepper, 0.01); }),
      make_step_fault("mass-lane-integrated", Scheme::kick_drift, {"step", "masses"},
                      take_step_with_mass_update),
      make_step_fault("positions-in-place", Scheme::kick_drift, {"race", "in place"}, take_step_in_place),
      make_step_fault("speed-clamped", Scheme::kick_drift, {"threshold", "clamped"},
                      take_step_with_clamped_velocity),
      make_step_fault("step-with-raw-root", Scheme::leapfrog, {"root", "correct bits"}, take_leapfrog_step,
                      make_modified_direct_sum<float>(
                          [](auto& pair) { pair.rsqrt = estimate_rsqrt(pair.compute_s2(), 12); })),
      make_fused_step_fault("field-reused-between-steps", {"step", "several"},
                            advance_with_initial_accelerations),
      make_fused_step_fault(
          "tail-dropped-in-step-only", {"missing-sources", "in the step, the last N mod 128"},
          make_step_function(Precision::f64,
                             make_modified_direct_sum<double>([](auto& pair) { skip_partial_tile(pair); }),
                             test::take_kick_drift_step)),
  };
}

}  // namespace plumbline::test
