#include "properties/validation/comparison.hpp"

#include <gtest/gtest.h>

namespace plumbline::properties {
namespace {

/// Body 0 has the acceleration (1, 0, 0) and the potential -2.
const Problem pair_problem{.bodies = {{.mass = 1}, {.position = {2, 0, 0}, .mass = 4}}};

Field make_field(double acceleration, double potential) {
  return {{{acceleration, 0, 0}, {-0.25, 0, 0}}, {potential, -0.5}};
}

TEST(Comparison, WrongAccelerationTakesPrecedenceOverWrongPotential) {
  const std::vector<ExpectedValue> expected_values = compute_expected_values(pair_problem, {});

  EXPECT_TRUE(compare_evaluation({make_field(1, -2)}, expected_values).is_within_bounds());
  EXPECT_TRUE(compare_evaluation({make_field(1, -20)}, expected_values).worst_mismatch->is_potential());
  EXPECT_FALSE(compare_evaluation({make_field(1.01, -20)}, expected_values).worst_mismatch->is_potential());
  EXPECT_TRUE(compare_all_outputs(make_field(1.01, -20), expected_values).worst_mismatch->is_potential());
}

TEST(Comparison, RelativeErrorUsesTermMagnitudesWhereForcesCancel) {
  EXPECT_EQ(compute_relative_error({2.5, 0, 0}, {.acceleration = {2, 0, 0}, .magnitude = {10, 0, 0}}), 0.25);
  EXPECT_EQ(compute_relative_error({2.5, 0, 0}, {.magnitude = {10, 0, 0}}), 0.25);
  EXPECT_EQ(compute_relative_error({NAN, 0, 0}, {.magnitude = {10, 0, 0}}), HUGE_VAL);
}

TEST(Comparison, BoundAboveOnePercentIsUninformative) {
  EXPECT_TRUE(is_bound_informative(compute_expected_values(pair_problem, {.precision = Precision::f32})));
  EXPECT_FALSE(is_bound_informative(
      compute_expected_values(pair_problem, {.precision = Precision::f32, .rsqrt_ulps = 1e5})));
}

}  // namespace
}  // namespace plumbline::properties
