// Halving the step length must reduce the distance from the exact solution by a factor of 2^order.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/checks/checks.hpp"
#include "properties/checks/trajectory_cases.hpp"
#include "properties/execution/composed_steps.hpp"

namespace plumbline::properties::checks {
namespace {

constexpr std::uint64_t coarse_step_count = 8;

/// The RMS distances from the exact solution with coarse_step_count steps and with twice as many.
struct TruncationErrors {
  double coarse = 0;
  double fine = 0;

  double estimate_order() const { return std::log2(coarse / fine); }
};

template <class Integrate>
std::optional<TruncationErrors> measure_truncation_errors(const golden::ReferenceState& solution,
                                                          Integrate integrate_steps) {
  const auto integrate_to_solution = [&](std::uint64_t step_count) -> std::optional<Bodies> {
    return integrate_steps(StepParameters{solution.time / step_count, step_count});
  };
  const std::optional<Bodies> coarse = integrate_to_solution(coarse_step_count);
  const std::optional<Bodies> fine = integrate_to_solution(2 * coarse_step_count);
  if (!coarse || !fine) return std::nullopt;
  return TruncationErrors{compute_rms_distance(solution.bodies, *coarse),
                          compute_rms_distance(solution.bodies, *fine)};
}

/// Whether the scheme converges at its order with reference forces, and its truncation error is much larger
/// than the kernel's rounding error.
bool is_order_measurable(const golden::Scenario& scenario, const golden::ReferenceState& solution,
                         Scheme scheme, const Contract& contract) {
  const TruncationErrors errors = *measure_truncation_errors(solution, [&](const StepParameters& parameters) {
    return compute_reference_steps(make_scenario_problem(scenario), scheme, parameters);
  });
  double max_radius = 0;
  for (const Body& body : scenario.bodies) max_radius = std::max(max_radius, norm(body.position));
  const double body_count = scenario.bodies.size();
  const double rounding_error =
      (2 * coarse_step_count + count_acceleration_roundoffs(contract) + body_count) * max_radius *
      get_unit_roundoff(get_working_precision(contract));
  return std::abs(errors.estimate_order() - get_integrator(scheme).order) < 0.2 &&
         errors.fine > 10 * rounding_error;
}

}  // namespace

void check_convergence(CheckContext& context) {
  constexpr std::size_t max_body_count = 128;
  // The scheme is within 0.2 of its order, and a rounding error of 10% changes the estimate by less than 0.3.
  constexpr double order_tolerance = 0.5;
  const Scheme scheme = context.get_contract().scheme.value_or(default_scheme);
  const double order = get_integrator(scheme).order;
  for (const golden::Scenario& scenario : context.get_reference_cache().get_scenarios()) {
    if (scenario.bodies.size() > max_body_count) continue;
    const auto solution =
        std::ranges::find_if(scenario.reference_states, [&](const golden::ReferenceState& state) {
          return is_order_measurable(scenario, state, scheme, context.get_contract());
        });
    if (solution == scenario.reference_states.end()) continue;
    const std::optional<Problem> initial_state = make_initial_state(context, scenario);
    if (!initial_state) continue;
    context.set_case_name(scenario.name);
    const auto errors = measure_truncation_errors(*solution, [&](StepParameters parameters) {
      parameters.dt = context.get_domain().adapt_step_length(parameters.dt);
      return context.advance_bodies(*initial_state, scheme, parameters);
    });
    if (!errors) continue;
    Comparison comparison;
    comparison.add("the order of convergence", {}, order, errors->estimate_order(), order_tolerance);
    context.record_comparison(comparison, *initial_state);
  }
  context.get_result().is_statistical = true;
  context.get_result().detail = fmt::format("the expected order of {} is {}", scheme, order);
}

}  // namespace plumbline::properties::checks
