#include "tests/test_kernels/kernel_builders.hpp"

#include <algorithm>

namespace plumbline::test {

std::vector<TestKernel> concatenate_kernels(std::initializer_list<std::vector<TestKernel>> lists) {
  std::vector<TestKernel> kernels;
  for (const std::vector<TestKernel>& list : lists) kernels.append_range(list);
  return kernels;
}

ForceFunction make_direct_sum(Precision precision) {
  const auto keep_pair = [](auto&) {};
  return precision == Precision::f32 ? make_modified_direct_sum<float>(keep_pair)
                                     : make_modified_direct_sum<double>(keep_pair);
}

ForceFunction preprocess_input(std::function<void(Problem&)> modify_problem, ForceFunction forces) {
  return [modify_problem = std::move(modify_problem), forces = std::move(forces)](Problem problem,
                                                                                  Field& field) {
    const std::size_t body_count = problem.bodies.size();
    modify_problem(problem);
    field.acceleration.resize(std::max(body_count, problem.bodies.size()));
    field.potential.resize(problem.potential_requested ? field.acceleration.size() : 0);
    forces(problem, field);
    field.acceleration.resize(body_count);
    field.potential.resize(problem.potential_requested ? body_count : 0);
  };
}

ForceFunction postprocess_output(ForceFunction forces,
                                 std::function<void(const Problem&, std::size_t, Field&)> modify_output) {
  return [modify_output = std::move(modify_output), forces = std::move(forces)](const Problem& problem,
                                                                                Field& field) {
    forces(problem, field);
    for (std::size_t i = 0; i < problem.bodies.size(); ++i) modify_output(problem, i, field);
  };
}

std::vector<Vec3> Stepper::compute_accelerations() const {
  Field field{.acceleration = std::vector<Vec3>(problem_.bodies.size())};
  forces_(problem_, field);
  return field.acceleration;
}

Vec3 Stepper::add_scaled(const Vec3& value, double factor, const Vec3& rate) const {
  const Vec3 increment = round_to_precision(round_to_precision(factor, precision_) * rate, precision_);
  return round_to_precision(value + increment, precision_);
}

void Stepper::apply_kick(double dt, const std::vector<Vec3>& accelerations) {
  Bodies& bodies = problem_.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].velocity = add_scaled(bodies[i].velocity, dt, accelerations[i]);
  }
}

void Stepper::apply_drift(double dt) {
  for (Body& body : problem_.bodies) body.position = add_scaled(body.position, dt, body.velocity);
}

void Stepper::apply_damping(double factor) {
  for (Body& body : problem_.bodies) body.velocity = add_scaled({}, factor, body.velocity);
}

StepFunction make_step_function(Precision precision, ForceFunction forces, SingleStep take_step) {
  return [precision, forces = std::move(forces), take_step = std::move(take_step)](
             Problem& problem, const StepParameters& parameters) {
    Stepper stepper(problem, forces, precision);
    for (std::uint64_t step = 0; step < parameters.step_count; ++step) take_step(stepper, parameters.dt);
  };
}

void take_kick_drift_step(Stepper& stepper, double dt) {
  stepper.apply_kick(dt);
  stepper.apply_drift(dt);
}

void take_leapfrog_step(Stepper& stepper, double dt) {
  stepper.apply_kick(dt / 2);
  stepper.apply_drift(dt);
  stepper.apply_kick(dt / 2);
}

void take_euler_step(Stepper& stepper, double dt) {
  const std::vector<Vec3> accelerations = stepper.compute_accelerations();
  stepper.apply_drift(dt);
  stepper.apply_kick(dt, accelerations);
}

}  // namespace plumbline::test
