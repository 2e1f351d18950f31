#include "properties/execution/kernel_under_test.hpp"

#include <algorithm>
#include <cmath>

#include "properties/execution/composed_steps.hpp"
#include "properties/execution/errors.hpp"
#include "properties/execution/step_bounds.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties {
namespace {

/// A power of two, so that division by it is exact. It is so short that no body moves by more than a rounding
/// error of the minimum distance, so the derived field does not depend on how the kernel updates positions.
double choose_probe_step_length(const Problem& problem, Precision precision) {
  const SystemExtent extent = compute_extent(problem.bodies);
  const double max_acceleration =
      problem.law.g * extent.total_mass / (extent.min_distance * extent.min_distance + problem.law.eps2);
  const double max_dt = std::sqrt(get_unit_roundoff(precision) * extent.min_distance / max_acceleration);
  return std::ldexp(1, std::ilogb(std::min(max_dt, 1.0)) - 2);
}

/// With closing kicks, the velocity change is a weighted mean of the fields before and after the drift. This
/// subtracts the oracle's difference between the two, leaving the field before the drift.
void correct_for_closing_kicks(Evaluation& evaluation, const Problem& before, const Bodies& after,
                               const Domain& domain) {
  const Contract& contract = domain.get_contract();
  double weight = 0;
  for (const IntegratorStage& stage : get_closing_kicks(get_integrator(*contract.scheme)))
    weight += stage.kick;
  if (weight == 0) return;
  const Precision precision = get_working_precision(contract);
  const Problem final_problem = replace_positions(before, after, precision);
  if (final_problem.bodies == before.bodies || !compute_extent(after).is_finite) return;
  if (!domain.allows_transition(before, final_problem)) throw SafeRangeError();
  const auto initial_field = compute_expected_values(before, contract);
  const auto final_field = compute_expected_values(final_problem, contract);
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Vec3 change =
        round_to_double(final_field[i].force.acceleration - initial_field[i].force.acceleration);
    evaluation.field.acceleration[i] -= weight * change;
    evaluation.extra_absolute_tolerance[i] +=
        weight * abs_components(final_field[i].bound.acceleration - initial_field[i].bound.acceleration) +
        4 * get_unit_roundoff(precision) * abs_components(change);
  }
}

/// The additional rounding error of a field that is derived from a step, in unit roundoffs. A fixed_dt or
/// damping factor is rounded, multiplied by and divided by. Each closing kick is added and then subtracted.
double count_derivation_roundoffs(const Contract& contract) {
  const std::size_t closing_kick_count = get_closing_kicks(get_integrator(*contract.scheme)).size();
  return (contract.fixed_dt ? 3 : 0) + (contract.damping != 1 ? 3 : 0) + 2 * closing_kick_count;
}

/// Every input is inside the contract, so a request that no device can run is a fault of the kernel.
template <class Function>
auto call_kernel(const Function& function) try {
  return function();
} catch (const ApiLimitError& error) {
  throw KernelFault(KernelFault::Kind::error_status, error.what());
}

}  // namespace

DeviceClass KernelUnderTest::get_device_class() const {
  const KernelInfo& info = kernel_->get_info();
  return info.is_slow ? DeviceClass::simulated : info.device_class;
}

void KernelUnderTest::record_call(const Problem& problem) {
  constexpr std::size_t max_call_count = 4;
  constexpr std::size_t max_body_count = 1U << 17U;
  if (problem.bodies.size() > max_body_count) return;
  if (!first_problem_) first_problem_ = problem;
  if (recent_problems_.size() == max_call_count) recent_problems_.pop_front();
  recent_problems_.push_back(problem);
}

void KernelUnderTest::restart() {
  kernel_->restart();
  recent_problems_.clear();
  first_problem_.reset();
}

Evaluation KernelUnderTest::evaluate_field(const Problem& problem) {
  record_call(problem);
  if (!use_forces_) return derive_field_from_step(problem);
  Field field = call_kernel([&] { return kernel_->compute_forces(problem); });
  return {.field = normalize_conventions(std::move(field), problem.bodies, get_contract())};
}

Evaluation KernelUnderTest::derive_field_from_step(const Problem& problem) {
  const Contract& contract = domain_.get_contract();
  const Precision precision = get_working_precision(contract);
  Problem problem_at_rest = problem;
  problem_at_rest.potential_requested = false;
  for (Body& body : problem_at_rest.bodies) body.velocity = {};
  const double dt = domain_.adapt_step_length(choose_probe_step_length(problem, precision));
  const State state = call_kernel([&] { return kernel_->advance_state(problem_at_rest, {.dt = dt}); });

  const double kick_factor = (contract.sign == ForceSign::repulsive ? -dt : dt) * contract.damping;
  Evaluation evaluation{.field = {.timing = state.timing}};
  for (const Body& body : state.bodies) {
    Vec3 acceleration = body.velocity;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Arithmetic would change the bits of a NaN, which identify an unwritten output.
      if (!std::isnan(acceleration[axis])) acceleration[axis] /= kick_factor;
    }
    evaluation.field.acceleration.push_back(acceleration);
  }
  evaluation.extra_relative_tolerance = count_derivation_roundoffs(contract) * get_unit_roundoff(precision);
  const double underflow_bound = 2 * state.bodies.size() * get_min_normal(precision) / std::abs(kick_factor);
  evaluation.extra_absolute_tolerance.assign(state.bodies.size(),
                                             {underflow_bound, underflow_bound, underflow_bound});
  correct_for_closing_kicks(evaluation, problem, state.bodies, domain_);
  return evaluation;
}

Bodies KernelUnderTest::advance_bodies(const Problem& problem, Scheme scheme,
                                       const StepParameters& step_parameters) {
  if (get_contract().scheme) {
    record_call(problem);
    return call_kernel([&] { return kernel_->advance_state(problem, step_parameters); }).bodies;
  }
  return compose_steps(problem, scheme, step_parameters, domain_,
                       [this](const Problem& state) { return evaluate_field(state).field.acceleration; });
}

}  // namespace plumbline::properties
