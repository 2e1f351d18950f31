#include "properties/bounds/force_bounds.hpp"

#include <algorithm>
#include <cmath>

#include "properties/bounds/pair_sums.hpp"
#include "properties/bounds/spacing.hpp"

namespace plumbline::properties {
namespace {

/// The maximum relative error of one term, in unit roundoffs.
struct TermRoundoffs {
  double acceleration = 0;
  double potential = 0;
};

TermRoundoffs count_term_roundoffs(const Problem& problem, const Contract& contract) {
  TermRoundoffs roundoffs{count_acceleration_roundoffs(contract), count_potential_roundoffs(contract)};
  // The kernel's source may round a constant differently, and may round eps before squaring it.
  const double constant_roundoffs = (contract.fixed_g ? 1 : 0) + (contract.fixed_mass ? 1 : 0) +
                                    (contract.fixed_eps2.value_or(0) > 0 ? 2 : 0);
  roundoffs.acceleration += constant_roundoffs;
  roundoffs.potential += constant_roundoffs;
  if (contract.fixed_eps2.value_or(0) == 0 && has_exact_distances(problem, get_working_precision(contract))) {
    roundoffs.acceleration -= 10;  // 1 for the difference, and 3/2 times the 6 of r^2 + eps^2.
    roundoffs.potential -= 3;
  }
  return roundoffs;
}

/// The maximum error of a source's position in a tree. A cell with one body may store m x / m, relative to a
/// shifted origin. A cell with several is summed over up to 32 levels, with three roundings per level.
double compute_position_error_bound(const Problem& problem, const Contract& contract, double source_count) {
  if (contract.method != Method::tree) return 0;
  double max_radius = 0;
  for (const Body& body : problem.bodies) max_radius = std::max(max_radius, norm(body.position));
  const bool merges_bodies = problem.theta > 0 || has_coincident_bodies(problem.bodies);
  return (merges_bodies ? source_count + 96 : 8) * get_unit_roundoff(get_working_precision(contract)) *
         max_radius;
}

/// G / eps in double-double: the magnitude of the potential of a unit mass at distance 0.
oracle::DoubleDouble compute_self_potential_factor(const ForceLaw& law) {
  return -oracle::compute_forces({{.mass = 1}, {.mass = 1}}, law)[0].potential;
}

/// The parameters of the bound that are the same for all bodies.
struct ErrorModel {
  double unit_roundoff = 0;
  double source_count = 0;
  TermRoundoffs term_roundoffs;
  double position_error = 0;
};

ErrorModel make_error_model(const Problem& problem, const Contract& contract) {
  const double source_count = count_sources(problem.bodies);
  return {get_unit_roundoff(get_working_precision(contract)), source_count,
          count_term_roundoffs(problem, contract),
          compute_position_error_bound(problem, contract, source_count)};
}

/// A term may underflow before it is multiplied by G or divided by the target's mass.
double compute_underflow_error(const ErrorModel& model, Precision precision, double g, double target_mass) {
  return (model.source_count + 1) * get_min_normal(precision) * std::max(1.0, g) /
         (target_mass > 0 ? std::min(1.0, target_mass) : 1);
}

Bound compute_body_bound(const ReferenceValue& reference, const ErrorModel& model, double underflow_error) {
  const auto compute_sum_bound = [&](double roundoff_count, double magnitude, double summation_error) {
    const double denominator = 1 - (model.source_count + roundoff_count) * model.unit_roundoff;
    if (denominator <= 0) return HUGE_VAL;
    return (roundoff_count * model.unit_roundoff * magnitude + summation_error) / denominator +
           underflow_error;
  };
  Bound bound;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bound.acceleration[axis] =
        compute_sum_bound(model.term_roundoffs.acceleration, reference.magnitude.acceleration[axis],
                          reference.summation_error.acceleration[axis]) +
        model.position_error * reference.lipschitz_bound;
  }
  // A potential term's gradient is at most G m / s^2. The Cauchy-Schwarz inequality bounds their sum.
  const double gradient = std::sqrt(reference.magnitude.potential) * std::sqrt(reference.lipschitz_bound / 2);
  bound.potential = compute_sum_bound(model.term_roundoffs.potential, reference.magnitude.potential,
                                      reference.summation_error.potential) +
                    model.position_error * gradient;
  return bound;
}

}  // namespace

std::size_t count_sources(const Bodies& bodies) {
  return std::ranges::count_if(bodies, [](const Body& body) { return body.mass != 0; });
}

// The error of an addition is at most u times its result, and at most its smaller operand. So each term
// contributes at most min(u S, |term|), where S is the sum of the magnitudes of the terms.
void compute_summation_errors(std::span<ReferenceValue> references, const Bodies& bodies,
                              const oracle::SoftenedLaw& law, Precision precision) {
  const double u = get_unit_roundoff(precision);
  std::vector<std::size_t> targets;
  std::vector<oracle::Magnitudes> caps;
  for (const ReferenceValue& reference : references) {
    targets.push_back(reference.body);
    caps.push_back({u * reference.magnitude.acceleration, u * reference.magnitude.potential});
  }
  const std::vector<oracle::TermSums> sums = oracle::sum_terms_with_caps(bodies, law, targets, caps);
  for (std::size_t k = 0; k < sums.size(); ++k) {
    references[k].summation_error = sums[k].magnitude;
    references[k].lipschitz_bound = sums[k].lipschitz_bound;
  }
}

std::vector<ReferenceValue> compute_references(const Problem& problem, Precision precision,
                                               std::span<const std::size_t> targets) {
  const std::vector<oracle::Force> field = oracle::compute_forces(problem.bodies, problem.law, targets);
  std::vector<ReferenceValue> references(targets.size());
  for (std::size_t k = 0; k < targets.size(); ++k) {
    references[k] = {targets[k], field[k], {field[k].magnitude, std::abs(field[k].potential.hi)}};
  }
  // These sums only scale tolerances, so the rounding of eps is irrelevant.
  const auto& [g, eps2] = problem.law;
  compute_summation_errors(references, problem.bodies, {.g = g, .eps = std::sqrt(eps2)}, precision);
  return references;
}

bool has_exact_distances(const Problem& problem, Precision precision) {
  const double eps = std::sqrt(problem.law.eps2);
  if (problem.bodies.empty() || std::fma(eps, eps, -problem.law.eps2) != 0) return false;
  double max_offset = eps;
  for (const Body& body : problem.bodies) {
    const Vec3 offset = abs_components(body.position - problem.bodies[0].position);
    max_offset = std::max({max_offset, offset.x, offset.y, offset.z});
  }
  if (max_offset == 0) return true;
  // Differences are below 2^11 grid steps (2^25 in f64), so four squares sum to at most 2^24 (2^52).
  const double grid_step =
      std::ldexp(1, std::ilogb(max_offset) + 2 - (precision == Precision::f32 ? 11 : 25));
  const auto is_on_grid = [grid_step](double value) {
    return value / grid_step == std::trunc(value / grid_step);
  };
  return is_on_grid(eps) && std::ranges::all_of(problem.bodies, [&](const Body& body) {
           return is_on_grid(body.position.x) && is_on_grid(body.position.y) && is_on_grid(body.position.z);
         });
}

std::vector<ExpectedValue> compute_bounds(std::span<const ReferenceValue> references, const Problem& problem,
                                          const Contract& contract) {
  const Precision precision = get_working_precision(contract);
  const ErrorModel model = make_error_model(problem, contract);
  const bool has_self_term = contract.self_potential && problem.law.eps2 > 0;
  const oracle::DoubleDouble self_factor = has_self_term ? compute_self_potential_factor(problem.law) : 0.0;

  std::vector<ExpectedValue> expected_values;
  expected_values.reserve(references.size());
  for (ReferenceValue reference : references) {
    const double mass = problem.bodies[reference.body].mass;
    if (has_self_term) {
      const double self_term = mass * self_factor.hi;
      reference.force.potential = reference.force.potential - self_factor * mass;
      reference.magnitude.potential += self_term;
      reference.summation_error.potential +=
          model.unit_roundoff * (model.source_count * self_term + reference.magnitude.potential);
    }
    const double underflow_error = compute_underflow_error(model, precision, problem.law.g, mass);
    expected_values.push_back({reference.body, reference.force,
                               compute_body_bound(reference, model, underflow_error), reference.magnitude,
                               reference.lipschitz_bound});
  }
  return expected_values;
}

std::vector<ExpectedValue> compute_expected_values(const Problem& problem, const Contract& contract,
                                                   std::span<const std::size_t> targets) {
  return compute_bounds(compute_references(problem, get_working_precision(contract), targets), problem,
                        contract);
}

std::vector<ExpectedValue> compute_expected_values(const Problem& problem, const Contract& contract) {
  return compute_expected_values(problem, contract, oracle::make_index_range(0, problem.bodies.size()));
}

// A body's bound is linear in its sums of magnitudes, so the mass-weighted total of the bounds is the bound
// of the mass-weighted sums.
double compute_net_force_bound(const Problem& problem, const Contract& contract,
                               double extra_relative_tolerance) {
  const ErrorModel model = make_error_model(problem, contract);
  const PairSumBounds sums = compute_pair_sum_bounds(problem);
  double underflow_error = 0;
  for (const Body& body : problem.bodies) {
    underflow_error +=
        body.mass * compute_underflow_error(model, get_working_precision(contract), problem.law.g, body.mass);
  }
  ReferenceValue total{.lipschitz_bound = sums.gradient};
  total.magnitude.acceleration.x = sums.force;
  total.summation_error.acceleration.x = model.source_count * model.unit_roundoff * sums.force;
  return compute_body_bound(total, model, underflow_error).acceleration.x +
         extra_relative_tolerance * sums.force;
}

double compute_error_ratio(double error, double bound) {
  if (!std::isfinite(error) || std::isnan(bound)) return HUGE_VAL;
  return error == 0 ? 0 : std::abs(error) / bound;
}

}  // namespace plumbline::properties
