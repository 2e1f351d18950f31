#include "workflows/compare/time_ratio.hpp"

#include <gtest/gtest.h>

namespace plumbline::workflows {
namespace {

TEST(TimeRatio, ChangeRequiresAgreementOfAllRoundsButOne) {
  EXPECT_TRUE(summarize_ratios({0.5, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1}).is_slower());
  EXPECT_FALSE(summarize_ratios({0.5, 1.0, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1}).is_slower());
  EXPECT_TRUE(summarize_ratios({0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 2.0}).is_faster());
  EXPECT_FALSE(
      summarize_ratios({0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99, 0.99}).is_faster());
}

}  // namespace
}  // namespace plumbline::workflows
