#include "properties/tree/probe_runner.hpp"

#include <algorithm>
#include <cmath>

#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

Contract allow_massless_bodies(Contract contract) {
  contract.needs_mass = false;
  contract.returns = OutputQuantity::acceleration;
  return contract;
}

double compute_tracer_mass(const Bodies& bodies, const Contract& contract) {
  const double max_mass = std::ranges::max(bodies, {}, &Body::mass).mass;
  const int exponent = get_coarsest_precision(contract) == Precision::f32 ? -60 : -120;
  return std::ldexp(max_mass > 0 ? max_mass : 1, exponent);
}

/// add_tracer_bound is expensive, so it is skipped for a target whose error is below a quarter of its bound.
bool needs_tracer_bound(const ProbeResult& result, const ProbeTarget& target) {
  const ExpectedValue& expected = target.direct_sum;
  const Vec3& bound = expected.bound.acceleration;
  if (norm(result.compute_residual(target)) > std::min({bound.x, bound.y, bound.z}) / 4) return true;
  const std::vector<double>& potential = result.evaluation.field.potential;
  return !potential.empty() && std::abs(compute_error(potential[expected.body], expected.force.potential)) >
                                   expected.bound.potential / 4;
}

}  // namespace

Vec3 ProbeResult::compute_residual(const ProbeTarget& target) const {
  return compute_error(evaluation.field.acceleration[target.direct_sum.body],
                       target.direct_sum.force.acceleration);
}

bool ProbeResult::is_acceleration_within(const ExpectedValue& expected) const {
  const Vec3 error = compute_error(evaluation.field.acceleration[expected.body], expected.force.acceleration);
  const Vec3 bound = evaluation.compute_acceleration_bound(expected);
  return std::max({compute_error_ratio(error.x, bound.x), compute_error_ratio(error.y, bound.y),
                   compute_error_ratio(error.z, bound.z)}) <= 1;
}

double ProbeResult::find_max_accepted_angle() const {
  double max_angle = 0;
  for (const ProbeTarget& target : targets) {
    const bool is_source = probe.bodies[target.direct_sum.body].mass > 0;
    if (is_source || is_acceleration_within(target.direct_sum)) continue;
    max_angle = std::max(max_angle, target.opening_angle);
  }
  return max_angle;
}

const ProbeTarget& ProbeResult::find_target(std::size_t body) const {
  return *std::ranges::lower_bound(targets, body, {},
                                   [](const ProbeTarget& target) { return target.direct_sum.body; });
}

ProbeRunner::ProbeRunner(CheckContext& context)
    : context_(&context), massless_domain_(allow_massless_bodies(context.get_contract())) {
  if (get_contract().fixed_mass)
    context.skip_check("the check needs unequal masses, and the contract has fixed_mass");
}

template <class Evaluate>
std::optional<ProbeResult> ProbeRunner::evaluate_probe(Probe probe, Evaluate evaluate_problem) const {
  const Contract& contract = get_contract();
  const std::optional<Problem> problem =
      massless_domain_.adapt_problem({.bodies = probe.bodies,
                                      .law = probe.law,
                                      .theta = probe.theta.value_or(contract.theta),
                                      .potential_requested = context_->get_kernel().computes_potential()});
  if (!problem) return std::nullopt;
  probe.bodies = problem->bodies;
  probe.law = problem->law;
  probe.has_tracer_mass = probe.has_tracer_mass || !context_->get_domain().allows_massless();
  const double tracer_mass = probe.has_tracer_mass ? compute_tracer_mass(probe.bodies, contract) : 0;

  ProbeResult result{.probe = std::move(probe), .kernel_input = *problem};
  for (Body& body : result.kernel_input.bodies) body.mass = body.mass > 0 ? body.mass : tracer_mass;
  std::optional<Evaluation> evaluation = evaluate_problem(result.kernel_input);
  if (!evaluation) return std::nullopt;
  result.evaluation = std::move(*evaluation);
  result.targets = compute_probe_targets(*problem, contract);
  std::vector<ExpectedValue> expected_values;
  expected_values.reserve(result.targets.size());
  for (ProbeTarget& target : result.targets) {
    if (tracer_mass > 0 && needs_tracer_bound(result, target)) {
      add_tracer_bound(target, *problem, tracer_mass, get_working_precision(contract));
    }
    expected_values.push_back(target.make_expected_value(contract.order));
  }
  result.comparison = compare_evaluation(result.evaluation, expected_values);
  return result;
}

std::optional<ProbeResult> ProbeRunner::run_probe(const Probe& probe) const {
  return evaluate_probe(probe, [this](const Problem& problem) { return context_->evaluate_field(problem); });
}

std::optional<ProbeResult> ProbeRunner::try_probe(const Probe& probe) const {
  try {
    return evaluate_probe(
        probe, [this](const Problem& problem) { return context_->get_kernel().evaluate_field(problem); });
  } catch (const KernelFault&) {
    return std::nullopt;
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

Probe ProbeRunner::scale_for_fixed_softening(Probe probe) const {
  const double eps2_ratio = get_contract().fixed_eps2.value_or(0) / std::max(probe.law.eps2, 0x1p-20);
  if (eps2_ratio <= 1) return probe;
  probe.bodies = scale_positions(std::move(probe.bodies), std::ldexp(2, std::ilogb(eps2_ratio) / 2));
  return probe;
}

}  // namespace plumbline::properties::tree
