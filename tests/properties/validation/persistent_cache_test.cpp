#include "properties/validation/persistent_cache.hpp"

#include <gtest/gtest.h>

#include "model/initial_conditions.hpp"
#include "properties/validation/reference_cache.hpp"

namespace plumbline::properties {
namespace {

struct SingleEntryCache : PersistentCache {
  std::optional<std::string> find(std::string_view key) const override {
    if (key != stored_key) return std::nullopt;
    ++hit_count;
    return stored_value;
  }

  void add(std::string_view key, std::string_view value) const override {
    stored_key = key;
    stored_value = value;
  }

  mutable std::string stored_key, stored_value;
  mutable int hit_count = 0;
};

TEST(PersistentCache, EntryMatchesOnlySameProblemAndPrecision) {
  constexpr Contract f32_contract{.precision = Precision::f32};
  Random random(1);
  Problem problem{.bodies = round_to_precision(plummer_sphere(600, random), Precision::f32),
                  .law = {.g = 1.5, .eps2 = 0.125}};
  const auto cache = std::make_shared<SingleEntryCache>();
  const auto compute_bound = [&](const Contract& contract) {
    return ReferenceCache(HUGE_VAL, {}, cache)
        .get_expected_values(problem, contract)
        .back()
        .bound.acceleration;
  };

  const Vec3 computed_bound = compute_bound(f32_contract);
  EXPECT_EQ(compute_bound(f32_contract), computed_bound);
  compute_bound({});
  problem.law.eps2 = 1;
  compute_bound({});
  problem.bodies[7].mass = 1;
  compute_bound({});

  EXPECT_EQ(cache->hit_count, 1);
}

}  // namespace
}  // namespace plumbline::properties
