#include "model/initial_conditions.hpp"

#include <gtest/gtest.h>

namespace plumbline {
namespace {

TEST(InitialConditions, PlummerSphereHasKineticEnergyOneQuarter) {
  Random random(1);
  double kinetic = 0;

  for (const Body& body : plummer_sphere(20000, random))
    kinetic += body.mass * dot(body.velocity, body.velocity) / 2;

  EXPECT_NEAR(kinetic, 0.25, 0.006);  // Four standard errors.
}

TEST(InitialConditions, LatticeIndexVariesFastestInX) {
  EXPECT_EQ(make_cubic_lattice(4, 1)[1 + 2 * 4 + 3 * 16].position, (Vec3{0.25, 0.5, 0.75}));
}

TEST(Random, StreamsAreDistinctAndReproducible) {
  EXPECT_EQ(Random(1, "a", 2).next_u64(), Random(1, "a", 2).next_u64());
  EXPECT_NE(Random(1, "a", 2).next_u64(), Random(1, "b", 2).next_u64());
  EXPECT_NE(Random(1, "a", 2).next_u64(), Random(1, "a", 3).next_u64());
}

}  // namespace
}  // namespace plumbline
