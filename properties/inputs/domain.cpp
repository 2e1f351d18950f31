#include "properties/inputs/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plumbline/core/random.hpp"
#include "properties/inputs/extent.hpp"

namespace plumbline::properties {
namespace {

void scale_masses(Bodies& bodies, int binary_exponent) {
  for (Body& body : bodies) body.mass = std::ldexp(body.mass, binary_exponent);
}

}  // namespace

std::size_t Domain::round_body_count(std::size_t requested_count) const {
  const std::size_t multiple = contract_.n_multiple;
  const std::size_t count = (std::max(requested_count, contract_.n_min) + multiple - 1) / multiple * multiple;
  return contract_.n_max ? std::min(count, *contract_.n_max / multiple * multiple) : count;
}

std::vector<std::size_t> Domain::round_body_counts(std::span<const std::size_t> requested_counts) const {
  std::vector<std::size_t> counts;
  for (const std::size_t count : requested_counts) counts.push_back(round_body_count(count));
  std::ranges::sort(counts);
  counts.erase(std::ranges::unique(counts).begin(), counts.end());
  return counts;
}

std::size_t Domain::limit_case_count(std::size_t requested_count) const {
  constexpr std::size_t nominal_body_count = 128;
  const std::size_t body_count = std::max(round_body_count(1), nominal_body_count);
  return std::max(std::min<std::size_t>(requested_count, 2),
                  requested_count * nominal_body_count * nominal_body_count / (body_count * body_count));
}

bool Domain::allows_massless() const {
  return !contract_.needs_mass && !contract_.fixed_mass && contract_.returns == OutputQuantity::acceleration;
}

void Domain::pad_bodies(Bodies& bodies) const {
  const std::size_t body_count = round_body_count(bodies.size());
  if (body_count <= bodies.size()) return;
  const double diameter = compute_extent(bodies).diameter;
  const Vec3 center = bodies[0].position;
  const double min_radius = std::max(diameter > 0 ? 2 * diameter : 1, norm(center) / 64);
  Random random(0, "padding");
  while (bodies.size() < body_count) {
    const Vec3 direction = random.sample_unit_vector();
    bodies.push_back({.position = center + min_radius * random.sample_uniform(1, 2) * direction});
  }
}

void Domain::replace_forbidden_zeros(Problem& problem) const {
  const bool is_softening_missing = contract_.needs_softening && problem.law.eps2 == 0;
  if (!is_softening_missing && allows_massless()) return;
  const SystemExtent extent = compute_extent(problem.bodies);
  if (is_softening_missing) {
    const int min_eps_exponent = get_coarsest_precision(contract_) == Precision::f32 ? -20 : -58;
    problem.law.eps2 = std::ldexp(1, 2 * std::max(std::ilogb(extent.min_distance) - 2, min_eps_exponent));
  }
  if (allows_massless()) return;
  // Small enough to be negligible in a sum, and large enough that the product of two does not underflow.
  const int mass_exponent = get_working_precision(contract_) == Precision::f32 ? -34 : -80;
  const double tracer_mass = std::ldexp(extent.max_mass > 0 ? extent.max_mass : 1, mass_exponent);
  for (Body& body : problem.bodies) {
    body.mass = contract_.fixed_mass.value_or(body.mass > 0 ? body.mass : tracer_mass);
  }
}

std::optional<Problem> Domain::adapt_problem(Problem problem) const {
  if (problem.bodies.empty()) return std::nullopt;
  const Precision precision = get_working_precision(contract_);
  // Scaling the masses compensates for a fixed G. The scale is reduced if it would leave the safe range.
  const int compensating_exponent = std::ilogb(problem.law.g / contract_.fixed_g.value_or(problem.law.g));
  problem.law.g = contract_.fixed_g.value_or(problem.law.g);
  problem.law.eps2 = contract_.fixed_eps2.value_or(problem.law.eps2);
  problem.potential_requested = problem.potential_requested && contract_.potential;
  if (contract_.fixed_theta) problem.theta = contract_.theta;
  problem.theta = round_to_precision(problem.theta, precision);
  pad_bodies(problem.bodies);
  for (const int exponent : {compensating_exponent, compensating_exponent / 2, 0}) {
    Problem candidate = problem;
    scale_masses(candidate.bodies, exponent);
    candidate.bodies = round_to_precision(std::move(candidate.bodies), precision);
    replace_forbidden_zeros(candidate);
    candidate.bodies = round_to_precision(std::move(candidate.bodies), precision);
    candidate.law = round_to_precision(candidate.law, precision);
    if (contains_problem(candidate)) return candidate;
    if (exponent == 0) break;
  }
  return std::nullopt;
}

std::expected<Problem, std::string> Domain::round_user_problem(Problem problem) const {
  const Precision precision = get_working_precision(contract_);
  // eps * eps and the decimal literal of eps^2 differ by up to 4 roundoffs, although they denote one law.
  if (const auto eps2 = contract_.fixed_eps2;
      eps2 && std::abs(problem.law.eps2 - *eps2) <= 4 * get_unit_roundoff(Precision::f64) * *eps2) {
    problem.law.eps2 = *eps2;
  }
  problem.theta = round_to_precision(problem.theta, precision);
  if (allows_massless() && !problem.bodies.empty()) pad_bodies(problem.bodies);
  problem.bodies = round_to_precision(std::move(problem.bodies), precision);
  problem.law = round_to_precision(problem.law, precision);
  if (auto violation = find_violation(problem)) return std::unexpected(std::move(*violation));
  return problem;
}

std::optional<std::string> Domain::find_violation(const Problem& problem) const {
  return find_violation(problem, compute_extent(problem.bodies));
}

std::optional<std::string> Domain::find_violation(const Problem& problem, const SystemExtent& extent) const {
  const Precision precision = get_working_precision(contract_);
  const auto violates_constant = [precision](double value, std::optional<double> fixed_value) {
    return fixed_value && value != round_to_precision(*fixed_value, precision);
  };
  const auto& [g, eps2] = problem.law;
  const std::size_t body_count = problem.bodies.size();
  if (const std::size_t allowed_count = round_body_count(body_count); allowed_count != body_count) {
    return fmt::format("N = {}, but the contract requires {} N = {}", body_count,
                       allowed_count < body_count ? "at most" : "padding to", allowed_count);
  }
  if (!extent.is_finite || !std::isfinite(g) || !std::isfinite(eps2) || g == 0) {
    return fmt::format("G, eps^2 or a body has a value outside the range of {}", precision);
  }
  if (violates_constant(g, contract_.fixed_g)) {
    return fmt::format("G = {}, but the contract has fixed_G = {}", g, *contract_.fixed_g);
  }
  if (violates_constant(eps2, contract_.fixed_eps2)) {
    return fmt::format("eps^2 = {}, but the contract has fixed_eps2 = {}", eps2, *contract_.fixed_eps2);
  }
  if (contract_.needs_softening && eps2 == 0) return "eps = 0, but the contract has needs_softening = true";
  for (const Body& body : problem.bodies) {
    if (violates_constant(body.mass, contract_.fixed_mass)) {
      return fmt::format("a mass is {}, but the contract has fixed_mass = {}", body.mass,
                         *contract_.fixed_mass);
    }
    if (body.mass <= 0 && !allows_massless()) return "a mass is 0, but the contract excludes massless bodies";
  }
  if (extent.has_coincident_bodies && (contract_.needs_distinct || eps2 == 0)) {
    return fmt::format("two bodies coincide in {}, and {}", precision,
                       eps2 == 0 ? "eps = 0" : "the contract has needs_distinct = true");
  }
  return std::nullopt;
}

bool Domain::contains_problem(const Problem& problem) const {
  const SystemExtent extent = compute_extent(problem.bodies);
  return !find_violation(problem, extent) && is_in_safe_range(extent, problem.law, contract_);
}

bool Domain::allows_transition(const Problem& before, const Problem& after) const {
  return contains_problem(after) || (!contains_problem(before) && !find_violation(after));
}

double Domain::adapt_step_length(double requested_dt) const {
  return round_to_precision(contract_.fixed_dt.value_or(requested_dt), get_working_precision(contract_));
}

Problem convert_to_natural_units(Problem problem) {
  const SystemExtent extent = compute_extent(problem.bodies);
  const double max_distance = std::max(extent.diameter, extent.min_distance);
  const int length_exponent = (std::ilogb(extent.min_distance) + std::ilogb(max_distance)) / 2;
  const int mass_exponent =
      extent.max_mass > 0 ? (std::ilogb(extent.min_mass) + std::ilogb(extent.max_mass)) / 2 : 0;
  const int g_exponent = std::ilogb(problem.law.g);
  scale_masses(problem.bodies, -mass_exponent);
  for (Body& body : problem.bodies) {
    body.position = std::ldexp(1, -length_exponent) * body.position;
    body.velocity = std::ldexp(1, -(g_exponent + mass_exponent - length_exponent) / 2) * body.velocity;
  }
  problem.law.g = std::ldexp(problem.law.g, -g_exponent);
  problem.law.eps2 = std::ldexp(problem.law.eps2, -2 * length_exponent);
  return problem;
}

}  // namespace plumbline::properties
