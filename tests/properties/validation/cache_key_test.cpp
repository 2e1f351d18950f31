#include <gtest/gtest.h>

#include <set>

#include "model/initial_conditions.hpp"
#include "properties/validation/reference_cache.hpp"

namespace plumbline::properties {
namespace {

/// Records the distinct keys, and never has a hit.
struct KeyRecorder : PersistentCache {
  std::optional<std::string> find(std::string_view /*key*/) const override { return std::nullopt; }
  void add(std::string_view key, std::string_view /*value*/) const override { keys.emplace(key); }

  mutable std::set<std::string> keys;
};

TEST(ReferenceCacheKey, IgnoresThetaAndPotentialRequestOnly) {
  Random random(1);
  Problem problem{.bodies = make_uniform_cube(600, random)};
  const auto recorder = std::make_shared<KeyRecorder>();
  const auto count_keys_after_lookup = [&] {
    ReferenceCache(HUGE_VAL, {}, recorder).get_expected_values(problem, {});
    return recorder->keys.size();
  };

  EXPECT_EQ(count_keys_after_lookup(), 1);
  problem.theta = 0.5;
  problem.potential_requested = true;
  EXPECT_EQ(count_keys_after_lookup(), 1);
  problem.law.g = 2;
  EXPECT_EQ(count_keys_after_lookup(), 2);
}

}  // namespace
}  // namespace plumbline::properties
