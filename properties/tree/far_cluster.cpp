// At a distant target, the error of a cluster's field is bounded by the remainder of its multipole expansion,
// however the tree partitions the cluster.
#include <fmt/core.h>

#include <array>

#include "properties/tree/check_sizes.hpp"
#include "properties/tree/checks.hpp"
#include "properties/tree/probe_checker.hpp"
#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

/// Appends a ball of tracers in a random direction, between 1 and 2 times `distance` from the origin.
void add_distant_targets(Bodies& bodies, double distance, double radius, Random& random) {
  add_tracers(bodies, {distance * random.sample_uniform(1, 2) * random.sample_unit_vector(), radius, 80},
              random);
}

/// Unequal masses along a random axis, within about 1 of the origin, so that every component of the
/// quadrupole moment is large.
Probe make_elongated_cluster_probe(std::size_t source_count, double target_distance, Random& random) {
  Probe probe;
  const Vec3 axis = random.sample_unit_vector();
  for (std::size_t k = 0; k < source_count; ++k) {
    const double axial_position = random.sample_uniform(0.5, 1) * (k % 2 == 0 ? 1 : -1);
    probe.bodies.push_back({.position = axial_position * axis + 0.25 * random.sample_unit_ball(),
                            .mass = random.sample_log_uniform(-2, 2)});
  }
  for (const double distance : {target_distance, 3 * target_distance}) {
    add_distant_targets(probe.bodies, distance, distance / 8, random);
  }
  return probe;
}

/// Two equal masses have no octupole moment, so a quadrupole term that is wrong by a few percent exceeds the
/// bound. With tracers between them they are merged in an internal cell, and otherwise in a leaf.
Probe make_equal_pair_probe(std::size_t inner_tracer_count, Random& random) {
  const Vec3 position = random.sample_unit_vector();
  const double mass = random.sample_log_uniform(-2, 2);
  Probe probe{.bodies = {{.position = position, .mass = mass}, {.position = -position, .mass = mass}}};
  add_tracers(probe.bodies, {{}, 1, inner_tracer_count}, random);
  for (const double distance : {12, 32}) add_distant_targets(probe.bodies, distance, distance / 4, random);
  return probe;
}

/// Draws the offset from the origin, the root cell, the order of the bodies and the law.
Probe randomize_probe(Probe probe, std::size_t launch, Random& random) {
  const Vec3 offset = 2.0 * random.sample_unit_ball();
  for (Body& body : probe.bodies) body.position += offset;
  if (launch % 3 == 2) add_root_corners(probe.bodies, random.sample_log_uniform(6, 15), random);
  probe.bodies = shuffle_bodies(probe.bodies, random);
  probe.law.g = random.sample_log_uniform(-3, 3);
  probe.law.eps2 = launch % 4 == 3 ? random.sample_log_uniform(-4, 0) : 0;
  return probe;
}

/// Infers the order of the kernel's multipole expansion from its errors.
class OrderEstimator {
 public:
  void add_result(const ProbeResult& result) {
    for (const ProbeTarget& target : result.targets) {
      if (target.invariant != TreeInvariant::far_cluster) continue;
      is_approximate_ = is_approximate_ || !result.is_acceleration_within(target.direct_sum);
      is_monopole_ = is_monopole_ ||
                     !result.is_acceleration_within(target.make_expected_value(MultipoleOrder::quadrupole));
    }
  }

  void report_order(CheckResult& result) const {
    if (!is_approximate_) {
      result.verdict = Verdict::uninformative;
      result.detail = "no accepted cell was detected";
      return;
    }
    result.detail = fmt::format("measured order: {}", is_monopole_ ? "monopole" : "quadrupole or better");
    result.measurements.push_back({"multipole_order", is_monopole_ ? 0.0 : 2.0});
  }

 private:
  bool is_approximate_ = false;
  bool is_monopole_ = false;
};

}  // namespace

void check_far_cluster(CheckContext& context) {
  const ProbeChecker checker(context);
  Random random = context.make_random();
  OrderEstimator estimator;
  const auto check_randomized_probe = [&](const Probe& probe, std::size_t launch) {
    const auto result =
        checker.check_probe(checker.scale_for_fixed_softening(randomize_probe(probe, launch, random)));
    if (result) estimator.add_result(*result);
  };
  constexpr std::array target_distances{5, 20, 5, 20, 200};
  for (std::size_t launch = 0; launch < 15 * get_round_count(context); ++launch) {
    const double distance = target_distances[launch % target_distances.size()];
    check_randomized_probe(make_elongated_cluster_probe(64, distance, random), launch);
  }
  for (std::size_t launch = 0; launch < 24 * get_round_count(context); ++launch) {
    check_randomized_probe(make_equal_pair_probe(random.sample_index(2) * 80, random), launch);
  }
  for (const std::size_t source_count : {3, 9, 300, 1100}) {
    check_randomized_probe(make_elongated_cluster_probe(source_count, 20, random), 0);
  }
  estimator.report_order(context.get_result());
}

}  // namespace plumbline::properties::tree
