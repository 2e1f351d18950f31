#include "properties/inputs/domain.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace plumbline::properties {
namespace {

constexpr Contract f32_contract{.precision = Precision::f32};

TEST(Domain, AdaptedProblemSatisfiesEveryRestriction) {
  const Domain domain({.n_multiple = 8, .needs_softening = true, .needs_mass = true, .fixed_g = 4});

  const auto problem = domain.adapt_problem({.bodies = {{.mass = 1}, {.position = {1, 0, 0}}}});

  ASSERT_TRUE(problem);
  EXPECT_EQ(problem->bodies.size(), 8);
  EXPECT_EQ(problem->law.g, 4);
  EXPECT_GT(problem->law.eps2, 0);
  EXPECT_EQ(std::ranges::count(problem->bodies, 0.0, &Body::mass), 0);
}

TEST(Domain, RejectsUnsoftenedBodiesThatCoincideAfterRounding) {
  const Problem close_pair{.bodies = {{.position = {1, 0, 0}}, {.position = {1 + 1e-9, 0, 0}}}};

  EXPECT_TRUE(Domain({}).adapt_problem(close_pair));
  EXPECT_FALSE(Domain(f32_contract).adapt_problem(close_pair));
}

TEST(Domain, NaturalUnitsBringSiSystemIntoFloatRange) {
  const Problem sun_and_earth{.bodies = {{.mass = 2e30}, {.position = {1.5e11, 0, 0}, .mass = 6e24}},
                              .law = {.g = 6.674e-11}};

  EXPECT_FALSE(Domain(f32_contract).adapt_problem(sun_and_earth));
  EXPECT_TRUE(Domain(f32_contract).adapt_problem(convert_to_natural_units(sun_and_earth)));
}

}  // namespace
}  // namespace plumbline::properties
