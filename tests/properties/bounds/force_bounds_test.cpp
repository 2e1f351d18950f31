#include "properties/bounds/force_bounds.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace plumbline::properties {
namespace {

constexpr Contract f32_contract{.precision = Precision::f32};
constexpr double u = 0x1p-24;

Problem make_pair_problem(double distance) {
  return {.bodies = {{.mass = 1}, {.position = {distance, 0, 0}, .mass = 4}}};
}

TEST(ForceBounds, SingleTermAllowsThirtyRoundoffs) {
  const ExpectedValue expected =
      compute_expected_values(make_pair_problem(static_cast<float>(2.1)), f32_contract)[0];

  EXPECT_NEAR(expected.bound.acceleration.x / (u * expected.force.acceleration.x.hi), 17 + 3 * 4 + 1, 1e-3);
  EXPECT_NEAR(expected.bound.potential / (u * -expected.force.potential.hi), 5 + 4 + 1, 1e-3);
  EXPECT_LT(expected.bound.acceleration.y, 1e-37);
}

TEST(ForceBounds, ExactDistanceRemovesTenRoundoffs) {
  const ExpectedValue expected = compute_expected_values(make_pair_problem(2), f32_contract)[0];

  EXPECT_EQ(expected.force.acceleration.x.hi, 1);
  EXPECT_NEAR(expected.bound.acceleration.x / u, 20, 1e-3);
}

TEST(ForceBounds, DistanceIsInexactIfItsSquareExceedsPrecision) {
  EXPECT_TRUE(has_exact_distances(make_pair_problem(1023), Precision::f32));
  EXPECT_FALSE(has_exact_distances(make_pair_problem(4097), Precision::f32));
  EXPECT_TRUE(has_exact_distances(make_pair_problem(4097), Precision::f64));
}

TEST(ForceBounds, ScaleWithTermMagnitudesWhereForcesCancel) {
  Problem problem = make_pair_problem(2);
  problem.bodies.push_back({.position = {-2, 0, 0}, .mass = 4});

  const ExpectedValue expected = compute_expected_values(problem, f32_contract)[0];

  EXPECT_EQ(expected.force.acceleration.x.hi, 0);
  EXPECT_NEAR(expected.bound.acceleration.x / u, 2 * (19 + 2), 1e-3);
}

TEST(ForceBounds, TinyTermAddsOnlyItsOwnMagnitude) {
  Problem problem = make_pair_problem(2);
  for (int k = 0; k < 100; ++k) problem.bodies.push_back({.position = {3.0 + k, 0, 0}, .mass = 0x1p-50});

  EXPECT_NEAR(compute_expected_values(problem, f32_contract)[0].bound.acceleration.x / u, 20, 1e-2);
}

TEST(ForceBounds, DeclaredSelfTermIsAddedToPotential) {
  const Problem problem{.bodies = {{.mass = 3}}, .law = {.g = 2, .eps2 = 0.25}};

  EXPECT_EQ(compute_expected_values(problem, {.self_potential = true})[0].force.potential.hi, -12);
}

TEST(ErrorRatio, IsInfiniteForNanAndZeroForZeroError) {
  EXPECT_EQ(compute_error_ratio(NAN, HUGE_VAL), HUGE_VAL);
  EXPECT_EQ(compute_error_ratio(1, NAN), HUGE_VAL);
  EXPECT_EQ(compute_error_ratio(0, 0), 0);
}

}  // namespace
}  // namespace plumbline::properties
