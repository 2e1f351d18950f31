#include <gtest/gtest.h>

#include <algorithm>

#include "model/initial_conditions.hpp"
#include "properties/validation/reference_cache.hpp"

namespace plumbline::properties {
namespace {

TEST(TargetSelection, InfinitePairLimitSelectsEveryBody) {
  Random random(1);
  const Problem problem{.bodies = plummer_sphere(300, random)};

  EXPECT_EQ(ReferenceCache(HUGE_VAL, {}).get_expected_values(problem, {}).size(), 300);
}

TEST(TargetSelection, SampleIncludesBothEndsWithoutDuplicates) {
  const std::vector<std::size_t> targets = sample_targets(1000, 990);

  EXPECT_EQ(targets.front(), 0);
  EXPECT_EQ(targets.back(), 999);
  EXPECT_TRUE(std::ranges::adjacent_find(targets, std::greater_equal{}) == targets.end());
}

}  // namespace
}  // namespace plumbline::properties
