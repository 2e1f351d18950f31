#include "properties/inputs/extent.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "properties/inputs/property_runner.hpp"

namespace plumbline::properties {
namespace {

TEST(SystemExtent, MinDistanceMatchesBruteForceForEveryFamily) {
  const auto matches_brute_force = [](const PropertySample& sample) {
    Random random(sample.seed);
    const Bodies bodies = generate_problem(sample.config, Precision::f64, random).bodies;
    double min_distance = HUGE_VAL;
    for (const Body& first : bodies) {
      for (const Body& second : bodies) {
        if (first.position == second.position) continue;
        min_distance = std::min(min_distance, norm(first.position - second.position));
      }
    }
    return compute_extent(bodies).min_distance == (std::isfinite(min_distance) ? min_distance : 1);
  };

  EXPECT_TRUE(check_property({.seed = 1, .sample_count = 60, .max_body_count = 300}, matches_brute_force));
}

}  // namespace
}  // namespace plumbline::properties
