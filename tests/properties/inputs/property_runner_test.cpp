#include "properties/inputs/property_runner.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace plumbline::properties {
namespace {

constexpr PropertyConfig property_config{.seed = 1, .sample_count = 2, .max_body_count = 1000};

TEST(PropertyRunner, ShrinksTowardFewerBodies) {
  std::vector<std::size_t> failing_counts;
  const auto has_at_most_two_bodies = [&](const PropertySample& sample) {
    if (sample.config.body_count <= 2) return true;
    failing_counts.push_back(sample.config.body_count);
    return false;
  };

  ASSERT_FALSE(check_property(property_config, has_at_most_two_bodies));

  EXPECT_LT(failing_counts.back(), failing_counts.front());
}

TEST(PropertyRunner, ExceptionPropagatesWithoutShrinking) {
  int call_count = 0;
  const auto throw_error = [&](const PropertySample&) -> bool {
    ++call_count;
    throw std::runtime_error("the worker could not start");
  };

  EXPECT_THROW(static_cast<void>(check_property(property_config, throw_error)), std::runtime_error);

  EXPECT_EQ(call_count, 1);
}

}  // namespace
}  // namespace plumbline::properties
