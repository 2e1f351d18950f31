#include "properties/execution/step_bounds.hpp"

#include <algorithm>
#include <cmath>

#include "properties/inputs/domain.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties {
namespace {

using oracle::DoubleDouble;

Vector3<DoubleDouble> widen_vector(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
Vec3 broadcast_scalar(double value) { return {value, value, value}; }

struct BoundedVelocity {
  Vector3<DoubleDouble> value;
  Vec3 error_bound;
  Vec3 magnitude;  ///< An upper bound on every partial sum that led to `value`.
};

/// The reference field at one body.
struct FieldSample {
  const ExpectedValue* expected = nullptr;  ///< Null if the field has no error bound.
  /// Bounds the distance of every body from the position at which the kernel evaluated the field.
  double position_error_bound = 0;
};

/// Propagates the reference state and its error bounds through the stages of one step.
class StepErrorModel {
 public:
  StepErrorModel(const StepRecord& step, const Contract& contract)
      : step_(&step),
        unit_roundoff_(get_unit_roundoff(get_working_precision(contract))),
        sign_(contract.scheme && contract.sign == ForceSign::repulsive ? -1 : 1),
        damping_(contract.damping),
        term_count_(static_cast<double>(step.before.bodies.size()) - 1),
        underflow_bound_(step.before.bodies.size() * get_min_normal(get_working_precision(contract))) {}

  ExpectedState advance_body(const FieldSample& initial_field, const FieldSample& final_field) const {
    const Integrator& integrator = get_integrator(step_->scheme);
    const IntegratorStage& first_stage = integrator.stages.front();
    const std::size_t body_index = initial_field.expected->body;
    const Body& body = step_->before.bodies[body_index];
    const BoundedVelocity initial{widen_vector(body.velocity), broadcast_scalar(step_->uncertainty.velocity),
                                  abs_components(body.velocity)};

    BoundedVelocity velocity = apply_kick(initial, first_stage.kick, initial_field);
    for (const IntegratorStage& stage : get_closing_kicks(integrator)) {
      velocity = apply_kick(velocity, stage.kick, final_field);
    }
    velocity = apply_damping(velocity);

    // A drift that uses the final velocity uses it after damping.
    const bool drifts_with_final_velocity =
        get_closing_kicks(integrator).empty() && first_stage.kick_in_drift == first_stage.kick;
    const BoundedVelocity drift =
        drifts_with_final_velocity ? velocity : apply_kick(initial, first_stage.kick_in_drift, initial_field);
    const double drift_time = first_stage.drift * step_->dt;
    return {
        .body = body_index,
        .position = widen_vector(body.position) + DoubleDouble(drift_time) * drift.value,
        .velocity = velocity.value,
        .position_bound = drift_time * drift.error_bound +
                          broadcast_scalar(step_->uncertainty.position + underflow_bound_) +
                          2 * unit_roundoff_ * (abs_components(body.position) + drift_time * drift.magnitude),
        .velocity_bound = velocity.error_bound};
  }

 private:
  /// Adds weight * dt * a to the velocity.
  BoundedVelocity apply_kick(const BoundedVelocity& before, double weight, const FieldSample& sample) const {
    if (sample.expected == nullptr) return {before.value, broadcast_scalar(HUGE_VAL), before.magnitude};
    const ExpectedValue& field = *sample.expected;
    const double time = weight * step_->dt;
    const Vec3 term_magnitudes = time * field.magnitude.acceleration;
    BoundedVelocity after{
        before.value + DoubleDouble(sign_ * time) * field.force.acceleration, before.error_bound,
        before.magnitude + time * abs_components(round_to_double(field.force.acceleration))};
    // The kernel may round dt and multiply each term by it. The factor 3 allows for position errors of both
    // target and source, and for the Lipschitz bound growing by 50% over that distance.
    after.error_bound +=
        time * field.bound.acceleration + 2 * unit_roundoff_ * (term_magnitudes + after.magnitude) +
        broadcast_scalar(time * 3 * field.lipschitz_bound * sample.position_error_bound + underflow_bound_);
    // The kernel may accumulate each term directly into the velocity.
    for (std::size_t axis = 0; axis < 3; ++axis) {
      after.error_bound[axis] +=
          std::min(term_count_ * unit_roundoff_ * before.magnitude[axis], term_magnitudes[axis]);
    }
    return after;
  }

  BoundedVelocity apply_damping(const BoundedVelocity& velocity) const {
    if (damping_ == 1) return velocity;
    return {DoubleDouble(damping_) * velocity.value,
            damping_ * (velocity.error_bound + 2 * unit_roundoff_ * velocity.magnitude),
            damping_ * velocity.magnitude};
  }

  const StepRecord* step_;
  double unit_roundoff_;
  double sign_;  ///< Composed steps use normalized forces, so only a kernel's own step can be repulsive.
  double damping_;
  double term_count_;
  double underflow_bound_;
};

/// The field at the kernel's final positions. Empty if the scheme does not use it or the positions are
/// outside the domain.
std::vector<ExpectedValue> compute_final_field(const StepRecord& step, const Contract& contract,
                                               ReferenceCache& reference_cache) {
  if (get_closing_kicks(get_integrator(step.scheme)).empty()) return {};
  const Problem final_problem = replace_positions(step.before, step.after, get_working_precision(contract));
  if (!Domain(contract).contains_problem(final_problem)) return {};
  return reference_cache.get_expected_values(final_problem, contract);
}

/// The first-order error estimate is valid only if the position uncertainty is small compared with every
/// softened distance. Otherwise this returns a value that makes the bound effectively infinite.
double compute_initial_position_error(const StepRecord& step) {
  const double uncertainty = step.uncertainty.position;
  if (uncertainty == 0) return 0;
  const SystemExtent extent = compute_extent(step.before.bodies);
  const double min_distance = extent.has_coincident_bodies ? 0 : extent.min_distance;
  const double min_softened_distance = std::sqrt(min_distance * min_distance + step.before.law.eps2);
  return uncertainty < min_softened_distance / 32 ? uncertainty : 0x1p100;
}

/// The error from rounding the final positions, which is nonzero if the kernel stores them in a higher
/// precision than it computes in.
double compute_final_position_error(const StepRecord& step, Precision precision) {
  double max_error = 0;
  for (const Body& body : step.after) {
    max_error = std::max(max_error, 2 * norm(body.position - round_to_precision(body.position, precision)));
  }
  return max_error;
}

}  // namespace

std::vector<ExpectedState> compute_expected_states(const StepRecord& step, const Contract& contract,
                                                   ReferenceCache& reference_cache) {
  const StepErrorModel error_model(step, contract);
  const double initial_position_error = compute_initial_position_error(step);
  const double final_position_error = compute_final_position_error(step, get_working_precision(contract));
  const std::vector<ExpectedValue> initial_field = reference_cache.get_expected_values(step.before, contract);
  const std::vector<ExpectedValue> final_field = compute_final_field(step, contract, reference_cache);
  std::vector<ExpectedState> expected_states;
  expected_states.reserve(initial_field.size());
  for (std::size_t k = 0; k < initial_field.size(); ++k) {
    expected_states.push_back(
        error_model.advance_body({&initial_field[k], initial_position_error},
                                 {final_field.empty() ? nullptr : &final_field[k], final_position_error}));
  }
  return expected_states;
}

Comparison compare_step(const StepRecord& step, std::span<const ExpectedState> expected_states) {
  Comparison comparison;
  for (const ExpectedState& expected : expected_states) {
    const Body& actual = step.after[expected.body];
    comparison.add("v", expected.body, expected.velocity, actual.velocity, expected.velocity_bound);
    comparison.add("", expected.body, expected.position, actual.position, expected.position_bound);
    comparison.add("mass", expected.body, step.before.bodies[expected.body].mass, actual.mass, 0);
  }
  return comparison;
}

Problem replace_positions(Problem problem, const Bodies& bodies, Precision precision) {
  for (std::size_t i = 0; i < problem.bodies.size(); ++i) {
    problem.bodies[i].position = round_to_precision(bodies[i].position, precision);
  }
  return problem;
}

}  // namespace plumbline::properties
