#include "properties/validation/reference_field.hpp"

#include <algorithm>

#include "properties/validation/comparison.hpp"

namespace plumbline::properties {
namespace {

using oracle::Magnitudes;

/// The work budget of the second pass over the sources, which tightens the summation error.
constexpr double max_second_pass_pair_count = 0x1p31;

Magnitudes scale_magnitudes(double factor, const Magnitudes& a) {
  return {factor * a.acceleration, factor * a.potential};
}

Magnitudes add_magnitudes(const Magnitudes& a, const Magnitudes& b) {
  return {a.acceleration + b.acceleration, a.potential + b.potential};
}

/// The program rounds G and eps itself, which the contract's fixed constants allow for.
Contract make_contract(const ValidationInput& input) {
  Contract contract{.precision = input.precision, .rsqrt_ulps = input.rsqrt_ulps, .fixed_g = input.law.g};
  if (input.law.eps > 0) contract.fixed_eps2 = input.law.eps * input.law.eps;
  return contract;
}

/// The errors that a contract does not cover: those of combining two softening lengths, of the spline, and of
/// a reference in double precision.
Bound compute_extra_error(const ValidationInput& input, const ReferenceField& reference,
                          const oracle::TermSums& sums) {
  // Rounding and squaring two lengths and averaging them gives 5, times the exponent 3/2; the contract has 2.
  constexpr double softening_roundoffs = 6;
  const double u = get_unit_roundoff(input.precision);
  const double reference_u = reference.is_double_double ? 0 : get_unit_roundoff(Precision::f64);
  const double term_error =
      (input.law.eps > 0 ? softening_roundoffs * u : 0) + oracle::double_field_roundoffs * reference_u;
  return add_magnitudes(
      scale_magnitudes(term_error, sums.magnitude),
      scale_magnitudes(oracle::spline_term_roundoffs * (u + reference_u), sums.spline_magnitude));
}

/// Indices into reference.targets: as many of those with the largest errors as the work budget allows.
std::vector<std::size_t> choose_second_pass_indices(const ValidationInput& input,
                                                    const ReferenceField& reference) {
  const std::vector<double> errors = compute_relative_errors(input.field, reference);
  std::vector<std::size_t> indices = oracle::make_index_range(0, errors.size());
  std::ranges::stable_sort(indices, std::greater(), [&](std::size_t k) { return errors[k]; });
  const double max_count = max_second_pass_pair_count / static_cast<double>(input.problem.bodies.size());
  indices.resize(std::min(indices.size(), static_cast<std::size_t>(max_count)));
  return indices;
}

}  // namespace

ReferenceField compute_reference_field(const ValidationInput& input, std::vector<std::size_t> targets) {
  ReferenceField reference{std::move(targets)};
  reference.sums = oracle::compute_double_field(input.problem.bodies, input.law, reference.targets);
  return reference;
}

void refine_reference_field(const ValidationInput& input, ReferenceField& reference) {
  const Bodies& bodies = input.problem.bodies;
  if (!oracle::is_double_double_field_within_budget(bodies.size(), input.law, reference.targets.size()))
    return;
  const std::vector<oracle::Force> field =
      oracle::compute_double_double_field(bodies, input.law, reference.targets);
  for (std::size_t k = 0; k < field.size(); ++k) {
    reference.sums[k].force.acceleration = field[k].acceleration;
    reference.sums[k].force.potential = field[k].potential;
  }
  reference.is_double_double = true;
}

std::vector<ExpectedValue> compute_direct_sum_bounds(const ValidationInput& input,
                                                     const ReferenceField& reference) {
  // Without a second pass, each addition is charged u times the sum of the magnitudes.
  const double summation_factor = count_sources(input.problem.bodies) * get_unit_roundoff(input.precision);
  std::vector<ReferenceValue> values;
  values.reserve(reference.targets.size());
  for (std::size_t k = 0; k < reference.targets.size(); ++k) {
    const oracle::TermSums& sums = reference.sums[k];
    values.push_back({reference.targets[k], sums.force, sums.magnitude,
                      scale_magnitudes(summation_factor, sums.magnitude)});
  }

  const std::vector<std::size_t> indices = choose_second_pass_indices(input, reference);
  std::vector<ReferenceValue> tightened;
  tightened.reserve(indices.size());
  for (const std::size_t k : indices) tightened.push_back(values[k]);
  compute_summation_errors(tightened, input.problem.bodies, input.law, input.precision);
  for (std::size_t i = 0; i < indices.size(); ++i)
    values[indices[i]].summation_error = tightened[i].summation_error;

  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k].summation_error =
        add_magnitudes(values[k].summation_error, compute_extra_error(input, reference, reference.sums[k]));
  }
  return compute_bounds(values, input.problem, make_contract(input));
}

std::vector<double> compute_relative_errors(const Field& field, const ReferenceField& reference) {
  std::vector<double> errors(reference.targets.size());
  for (std::size_t k = 0; k < errors.size(); ++k) {
    errors[k] = compute_relative_error(field.acceleration[reference.targets[k]], reference.sums[k].force);
  }
  return errors;
}

}  // namespace plumbline::properties
