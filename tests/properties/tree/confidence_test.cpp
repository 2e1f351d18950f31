#include "properties/tree/confidence.hpp"

#include <gtest/gtest.h>

namespace plumbline::properties::tree {
namespace {

// All of 20 samples exceed the median with probability 9.5e-7, and all of 19 with probability 1.9e-6.
TEST(MaxExceedanceCount, ExcludesOnlyCountsBelowSignificanceLevel) {
  EXPECT_EQ(compute_max_exceedance_count(20, 0.5), 19);
  EXPECT_EQ(compute_max_exceedance_count(19, 0.5), 19);
}

TEST(MaxExceedanceCount, AllowsAboutFiveStandardDeviationsInLargeSample) {
  EXPECT_NEAR(compute_max_exceedance_count(40000, 0.5), 20000 + 4.75 * 100, 2);
}

}  // namespace
}  // namespace plumbline::properties::tree
