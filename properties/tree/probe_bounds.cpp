#include "properties/tree/probe_bounds.hpp"

#include <algorithm>
#include <cmath>

#include "properties/validation/reference_cache.hpp"

namespace plumbline::properties::tree {
namespace {

/// Closer than this many cluster radii, a higher order than the declared one may be less accurate.
constexpr double min_far_distance_in_radii = 4;

Bound make_isotropic_bound(double acceleration, double potential) {
  return {{acceleration, acceleration, acceleration}, potential};
}

Bound operator+(const Bound& a, const Bound& b) {
  return {a.acceleration + b.acceleration, a.potential + b.potential};
}

double compute_system_radius(const Bodies& bodies) {
  double radius = 0;
  for (const Body& body : bodies) radius = std::max(radius, norm(body.position));
  return radius;
}

class TargetBuilder {
 public:
  TargetBuilder(const Problem& problem, const Contract& contract)
      : problem_(problem),
        cluster_(problem.bodies),
        contract_(contract),
        system_radius_(compute_system_radius(problem.bodies)),
        unit_roundoff_(get_unit_roundoff(get_working_precision(contract))) {}

  ProbeTarget make_target(const ExpectedValue& direct_sum) const {
    ProbeTarget target{.direct_sum = direct_sum,
                       .distance = norm(problem_.bodies[direct_sum.body].position - cluster_.center_of_mass)};
    target.direct_sum.bound = direct_sum.bound + compute_moment_rounding_bound(direct_sum.body);
    // With rounded keys and cell centers, a body can lie slightly outside the cell that it is assigned to.
    const double side = std::max(cluster_.min_cell_side - 16 * unit_roundoff_ * system_radius_, 0.0);
    if (side > 0)
      target.opening_angle = side / std::sqrt(target.distance * target.distance + problem_.law.eps2);
    target.invariant = select_invariant(target);
    if (target.invariant == TreeInvariant::far_cluster) set_truncation_bounds(target);
    return target;
  }

 private:
  TreeInvariant select_invariant(const ProbeTarget& target) const {
    if (cluster_.members.size() <= 1) return TreeInvariant::single_source;
    if (problem_.bodies[target.direct_sum.body].mass > 0) {
      // Far below the softening length the force is linear, so accepting the target's own cell adds no error.
      const bool is_resolved = cluster_.min_cell_side > 64 * std::sqrt(problem_.law.eps2);
      return is_resolved ? TreeInvariant::own_cell : TreeInvariant::none;
    }
    constexpr double opening_test_rounding = 1.001;
    if (has_geometric_theta(contract_) && target.opening_angle > opening_test_rounding * problem_.theta) {
      return TreeInvariant::must_open;
    }
    const bool is_far = target.distance > 0 && target.distance >= min_far_distance_in_radii * cluster_.radius;
    return is_far ? TreeInvariant::far_cluster : TreeInvariant::none;
  }

  /// A center of mass is summed through up to 32 levels, with three roundings per level. A tree that sums
  /// about a distant origin, or computes the second moment as a difference of large sums, has a cancellation
  /// error too. That is allowed up to 2^-10 of the term, where it becomes comparable to the truncation error.
  Bound compute_moment_rounding_bound(std::size_t body) const {
    constexpr double max_cancellation_error = 0x1p-10;
    const double summation_error = (cluster_.members.size() + 96.0) * unit_roundoff_;
    double acceleration = 0;
    double potential = 0;
    for (const std::size_t member : cluster_.members) {
      const Body& source = problem_.bodies[member];
      const Vec3 offset = source.position - problem_.bodies[body].position;
      const double distance = std::sqrt(dot(offset, offset) + problem_.law.eps2);
      if (distance == 0) continue;
      const double condition_number = norm(source.position) / distance;
      const double cancellation_error =
          summation_error * (2 * system_radius_ / distance + 12 * condition_number * condition_number);
      const double relative_error =
          2 * summation_error * condition_number + std::min(cancellation_error, max_cancellation_error);
      const double potential_magnitude = problem_.law.g * source.mass / distance;
      acceleration += relative_error * potential_magnitude / distance;
      if (member != body) potential += relative_error * potential_magnitude;
    }
    return make_isotropic_bound(acceleration, potential);
  }

  /// Taylor remainders: the k-th derivative of the softened 1 / r is at most k! / r^(k + 1).
  void set_truncation_bounds(ProbeTarget& target) const {
    const double g = problem_.law.g;
    const double gap = target.distance - cluster_.radius;
    const double r = std::sqrt(gap * gap + problem_.law.eps2);
    const double r3 = r * r * r;
    // Many trees soften their quadrupole term only approximately, or not at all.
    const double softening_term =
        g * cluster_.second_moment * problem_.law.eps2 / (gap * gap * gap * gap * gap);
    const Bound softening_bound = make_isotropic_bound(15 * softening_term / gap, 3 * softening_term);
    const double second_term = g * cluster_.second_moment / r3;
    const double third_term = g * cluster_.third_moment / (r3 * r);
    const double fourth_term = g * cluster_.fourth_moment / (r3 * r * r);
    target.monopole_truncation = make_isotropic_bound(3 * second_term / r, second_term) + softening_bound;
    target.quadrupole_truncation =
        make_isotropic_bound((4 * third_term + 5 * fourth_term) / r, third_term + fourth_term) +
        softening_bound;
  }

  const Problem& problem_;
  SourceCluster cluster_;
  const Contract& contract_;
  double system_radius_;  ///< About the origin.
  double unit_roundoff_;
};

}  // namespace

SourceCluster::SourceCluster(const Bodies& bodies) {
  Vec3 first_moment;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i].mass == 0) continue;
    members.push_back(i);
    mass += bodies[i].mass;
    first_moment += bodies[i].mass * bodies[i].position;
  }
  if (members.empty()) return;
  center_of_mass = 1 / mass * first_moment;
  for (const std::size_t member : members) {
    const double distance = norm(bodies[member].position - center_of_mass);
    radius = std::max(radius, distance);
    second_moment += bodies[member].mass * distance * distance;
  }
  third_moment = 2 * radius * second_moment;
  if (members.size() != 2) return;

  // A pair is either summed directly or merged into one cell, so its exact moments apply. Two equal masses
  // have no octupole moment.
  const Body& first = bodies[members[0]];
  const Body& second = bodies[members[1]];
  const Vec3 separation = abs_components(second.position - first.position);
  min_cell_side = std::max({separation.x, separation.y, separation.z});
  third_moment = second_moment * norm(separation) * std::abs(first.mass - second.mass) / mass;
  fourth_moment = second_moment * radius * radius;
}

ExpectedValue ProbeTarget::make_expected_value(MultipoleOrder order) const {
  ExpectedValue expected = direct_sum;
  if (invariant == TreeInvariant::none) expected.bound = make_isotropic_bound(HUGE_VAL, HUGE_VAL);
  expected.bound =
      expected.bound + (order == MultipoleOrder::monopole ? monopole_truncation : quadrupole_truncation);
  return expected;
}

void add_tracer_bound(ProbeTarget& target, const Problem& problem, double tracer_mass, Precision precision) {
  // At theta = 1, a cell's monopole and quadrupole terms can be 75 times the sum of its bodies' terms.
  constexpr double max_amplification = 128;
  const Vec3& position = problem.bodies[target.direct_sum.body].position;
  double inverse_square_sum = 0;
  for (const Body& body : problem.bodies) {
    const Vec3 offset = body.position - position;
    const double s2 = dot(offset, offset) + problem.law.eps2;
    inverse_square_sum += s2 > 0 ? 1 / s2 : 0;
  }
  const double body_count = problem.bodies.size();
  const double weight = max_amplification * problem.law.g * tracer_mass;
  // A kernel may compute the force on a tracer, which can underflow, and then divide by its mass.
  const double underflow_error = body_count * get_min_normal(precision) / tracer_mass;
  target.direct_sum.bound =
      target.direct_sum.bound + make_isotropic_bound(weight * inverse_square_sum + underflow_error,
                                                     weight * std::sqrt(body_count * inverse_square_sum));
}

std::vector<ProbeTarget> compute_probe_targets(const Problem& problem, const Contract& contract) {
  constexpr std::size_t max_pair_count = 17'000'000;
  const std::size_t body_count = problem.bodies.size();
  const std::size_t target_count = std::max(max_pair_count / body_count, 256UZ);
  // The general bound for a tree scales the rounding error of every source by the distance of the farthest
  // body, so one outlier makes it vacuous. compute_moment_rounding_bound replaces that part.
  Contract direct_contract = contract;
  direct_contract.method = Method::direct;
  const TargetBuilder builder(problem, contract);
  std::vector<ProbeTarget> targets;
  for (const ExpectedValue& direct_sum :
       compute_expected_values(problem, direct_contract, sample_targets(body_count, target_count))) {
    targets.push_back(builder.make_target(direct_sum));
  }
  return targets;
}

}  // namespace plumbline::properties::tree
