#include "properties/execution/body_removal.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace plumbline::properties {
namespace {

struct RemovalResult {
  std::size_t body_count = 0;
  std::size_t attempt_count = 0;
  BodyRange first_range;
};

/// Shrinks 64 bodies for a fault that requires only the one with mass, at index 37.
RemovalResult shrink_example(const BodyRemovalConfig& config) {
  Bodies bodies(64);
  bodies[37].mass = 1;
  RemovalResult result;
  minimize_bodies(bodies, config, [&](const BodyRange& range) {
    if (result.attempt_count++ == 0) result.first_range = range;
    Bodies candidate = bodies;
    erase_body_range(candidate, range);
    if (!std::ranges::contains(candidate, 1.0, &Body::mass)) return false;
    bodies = candidate;
    return true;
  });
  result.body_count = bodies.size();
  return result;
}

TEST(BodyRemoval, KeepsOnlyRequiredBodyInEitherDirection) {
  EXPECT_EQ(shrink_example({}).body_count, 1);
  EXPECT_EQ(shrink_example({.starts_at_end = true}).body_count, 1);
}

TEST(BodyRemoval, StartsWithHalfAtConfiguredEnd) {
  EXPECT_EQ(shrink_example({}).first_range.first, 0);
  EXPECT_EQ(shrink_example({.starts_at_end = true}).first_range.first, 32);
}

TEST(BodyRemoval, KeepsMultipleOfGranularity) { EXPECT_EQ(shrink_example({.granularity = 8}).body_count, 8); }

TEST(BodyRemoval, StopsAtMaxAttemptCount) {
  EXPECT_EQ(shrink_example({.max_attempt_count = 3}).attempt_count, 3);
}

}  // namespace
}  // namespace plumbline::properties
