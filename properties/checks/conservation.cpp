// Conservation of momentum and energy over consecutive steps. The drift depends more on the scheme and the
// orbit than on the kernel, so each step's change is compared with that of the oracle's step from the same
// state.
#include <algorithm>
#include <cmath>

#include "oracle/invariants.hpp"
#include "properties/checks/checks.hpp"
#include "properties/checks/single_step.hpp"
#include "properties/checks/trajectory_cases.hpp"

namespace plumbline::properties::checks {
namespace {

/// Takes consecutive steps from the initial state of each small golden scenario, and records the comparison
/// of each. Every scenario gets a new Comparator, which may accumulate state.
template <class Comparator>
void compare_consecutive_steps(CheckContext& context) {
  constexpr std::size_t max_body_count = 128;
  const std::size_t step_count =
      context.get_domain().limit_case_count(context.get_config().thorough ? 200 : 8);
  for (const TrajectoryCase& test_case : list_trajectory_cases(context)) {
    if (test_case.scenario.bodies.size() > max_body_count) continue;
    context.set_case_name(test_case.scenario.name);
    const double dt = context.get_domain().adapt_step_length(test_case.trajectory.dt);
    std::optional<Problem> state =
        adapt_step_problem(context, make_scenario_problem(test_case.scenario), test_case.trajectory.dt);
    Comparator compare_invariant{};
    for (std::size_t index = 0; state && index < step_count; ++index) {
      const std::optional<StepResult> step = run_single_step(context, *state, test_case.scheme, dt);
      if (!step || step->expected_states.size() != state->bodies.size()) break;
      context.record_comparison(compare_invariant(*state, *step), *state);
      state->bodies = round_to_precision(step->after, get_working_precision(context.get_contract()));
      if (!context.get_domain().contains_problem(*state)) break;
    }
  }
}

/// Sums, over all steps so far, the difference between the kernel's change of momentum and the oracle's.
class MomentumErrorAccumulator {
 public:
  Comparison operator()(const Problem& before, const StepResult& step) {
    for (const ExpectedState& expected : step.expected_states) {
      add_body(expected, step.after[expected.body], before.bodies[expected.body].mass);
    }
    Comparison comparison;
    comparison.add("excess momentum ", {}, {}, linear_error_, linear_bound_);
    comparison.add("excess angular momentum ", {}, {}, angular_error_, angular_bound_);
    return comparison;
  }

 private:
  void add_body(const ExpectedState& expected, const Body& actual, double mass) {
    const Vec3 position_error = compute_error(actual.position, expected.position);
    const Vec3 velocity_error = compute_error(actual.velocity, expected.velocity);
    const Vec3 position = round_to_double(expected.position);
    const Vec3 velocity = round_to_double(expected.velocity);
    linear_error_ += mass * velocity_error;
    linear_bound_ += mass * expected.velocity_bound;
    angular_error_ +=
        mass * (cross(position + position_error, velocity_error) + cross(position_error, velocity));
    angular_bound_ += mass * (compute_cross_product_bound(abs_components(position) + expected.position_bound,
                                                          expected.velocity_bound) +
                              compute_cross_product_bound(velocity, expected.position_bound));
  }

  Vec3 linear_error_, linear_bound_, angular_error_, angular_bound_;
};

/// Bounds the difference between the energy of the kernel's final state and that of `reference_state`.
double compute_energy_bound(const Problem& reference_state, std::span<const ExpectedState> expected_states) {
  double max_position_error = 0;
  for (const ExpectedState& expected : expected_states) {
    max_position_error = std::max(max_position_error, norm(expected.position_bound));
  }
  // The factor 1.5 includes the rounding of the reference state to double, at most half of a step's bound.
  const auto targets = sample_targets(expected_states.size(), expected_states.size());
  double bound = 0;
  for (const ReferenceValue& reference : compute_references(reference_state, Precision::f64, targets)) {
    const ExpectedState& expected = expected_states[reference.body];
    const Vec3 velocity_error = 1.5 * expected.velocity_bound;
    const double kinetic_bound =
        dot(abs_components(round_to_double(expected.velocity)) + velocity_error, velocity_error);
    const double potential_bound =
        dot(abs_components(round_to_double(reference.force.acceleration)), 1.5 * expected.position_bound) +
        reference.lipschitz_bound * 9 * max_position_error * max_position_error;
    bound += reference_state.bodies[reference.body].mass * (kinetic_bound + potential_bound);
  }
  return bound;
}

struct EnergyComparator {
  Comparison operator()(const Problem& before, const StepResult& step) const {
    Problem reference_state = before;
    for (const ExpectedState& expected : step.expected_states) {
      reference_state.bodies[expected.body].position = round_to_double(expected.position);
      reference_state.bodies[expected.body].velocity = round_to_double(expected.velocity);
    }
    const auto compute_energy = [&](const Bodies& bodies) {
      return oracle::compute_invariants(bodies, before.law).energy;
    };
    const double bound = compute_energy_bound(reference_state, step.expected_states);
    const oracle::DoubleDouble initial_energy = compute_energy(before.bodies);
    const oracle::DoubleDouble expected_change = compute_energy(reference_state.bodies) - initial_energy;
    const bool is_finite = step.comparison.error_ratio < HUGE_VAL;
    const double actual_change = is_finite ? (compute_energy(step.after) - initial_energy).hi : NAN;
    Comparison comparison;
    comparison.add("the change of energy", {}, expected_change, actual_change,
                   bound + 0x1p-52 * std::abs(expected_change.hi));
    return comparison;
  }
};

}  // namespace

void check_momentum(CheckContext& context) { compare_consecutive_steps<MomentumErrorAccumulator>(context); }

void check_energy(CheckContext& context) { compare_consecutive_steps<EnergyComparator>(context); }

}  // namespace plumbline::properties::checks
