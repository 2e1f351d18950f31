#include "oracle/equations/pair_law.hpp"

#include <gtest/gtest.h>

namespace plumbline::oracle {
namespace {

TEST(PairLaw, ScalarFieldMatchesClosedForm) {
  // The softened distance is 5, and G m = 250.
  const PairField field = compute_pair_field({0, 3, 0}, 125, {.g = 2, .eps2 = 16});

  EXPECT_EQ(field.acceleration.x, 0);
  EXPECT_DOUBLE_EQ(field.acceleration.y, 6);
  EXPECT_DOUBLE_EQ(field.potential, -50);
}

TEST(PairLaw, PlummerFactorsAreInversePowersOfSoftenedSquare) {
  const RadialFactors<double> factors = compute_plummer_factors(3, 4);

  EXPECT_EQ(factors.potential, 1.5);
  EXPECT_EQ(factors.force, 0.375);
}

}  // namespace
}  // namespace plumbline::oracle
