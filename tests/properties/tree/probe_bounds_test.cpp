#include "properties/tree/probe_bounds.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace plumbline::properties::tree {
namespace {

const Contract geometric_contract{.method = Method::tree, .theta = 0.5};

/// Unit masses at x = -1 and x = 1, and a massless target on their axis.
Problem make_equal_pair_problem(double target_x) {
  return {.bodies = {{.position = {-1, 0, 0}, .mass = 1},
                     {.position = {1, 0, 0}, .mass = 1},
                     {.position = {target_x, 0, 0}}},
          .theta = 0.5};
}

ProbeTarget compute_axial_target(double target_x, const Contract& contract) {
  return compute_probe_targets(make_equal_pair_problem(target_x), contract)[2];
}

TEST(SourceCluster, EqualPairHasSecondMomentAndNoOctupole) {
  const SourceCluster cluster(make_equal_pair_problem(10).bodies);

  EXPECT_EQ(cluster.second_moment, 2);
  EXPECT_EQ(cluster.third_moment, 0);
  EXPECT_EQ(cluster.min_cell_side, 2);
}

TEST(ProbeBounds, TargetCloserThanSideOverThetaRequiresDirectSum) {
  EXPECT_EQ(compute_axial_target(3.9, geometric_contract).invariant, TreeInvariant::must_open);
  EXPECT_EQ(compute_axial_target(4.1, geometric_contract).invariant, TreeInvariant::far_cluster);
}

TEST(ProbeBounds, DeclaredQuantilesDisableOpeningAngleInvariant) {
  Contract contract = geometric_contract;
  contract.median_error = contract.p99_error = 1e-3;

  EXPECT_EQ(compute_axial_target(3.9, contract).invariant, TreeInvariant::none);
}

TEST(ProbeBounds, TruncationBoundsAreTightOnAxis) {
  constexpr double x = 100;
  const ProbeTarget target = compute_axial_target(x, geometric_contract);

  const double monopole_remainder = -target.direct_sum.force.acceleration.x.hi - 2 / (x * x);
  const double quadrupole_remainder = monopole_remainder - 6 / std::pow(x, 4);

  EXPECT_NEAR(monopole_remainder / target.monopole_truncation.acceleration.x, 0.95, 0.05);
  EXPECT_NEAR(quadrupole_remainder / target.quadrupole_truncation.acceleration.x, 0.95, 0.05);
}

}  // namespace
}  // namespace plumbline::properties::tree
