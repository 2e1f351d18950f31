#include "oracle/forces.hpp"

#include <cmath>

#include "model/initial_conditions.hpp"
#include "oracle/invariants.hpp"
#include "oracle/simd/instruction_sets.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

Bodies make_seeded_clumps(std::size_t body_count) {
  Random random(7);
  return make_clumps(body_count, random);
}

bool is_identical(const Force& a, const Force& b) {
  return a.acceleration == b.acceleration && a.potential == b.potential && a.magnitude == b.magnitude;
}

TEST(OracleForces, TwoBodyFieldMatchesClosedForm) {
  const Bodies pair{{.position = {0, 0, 0}, .mass = 1}, {.position = {2, 0, 0}, .mass = 4}};

  const std::vector<Force> field = compute_forces(pair, {});

  EXPECT_EQ(field[0].acceleration, (Vector3<DoubleDouble>{1, 0, 0}));
  EXPECT_EQ(field[0].potential, -2);
  EXPECT_EQ(field[1].acceleration.x, -0.25);
}

TEST(OracleForces, SofteningAndGMatchClosedForm) {
  const Bodies pair{{.position = {0, 0, 0}, .mass = 1}, {.position = {0, 3, 0}, .mass = 1}};

  const Force force = compute_forces(pair, {.g = 7, .eps2 = 16})[0];

  EXPECT_LT(compute_distance(force.acceleration.y, DoubleDouble(21) / 125), 1e-31);
  EXPECT_LT(compute_distance(force.potential, DoubleDouble(-7) / 5), 1e-31);
}

TEST(OracleForces, SingleSoftenedBodyHasZeroField) {
  EXPECT_TRUE(is_identical(compute_forces({{.position = {1, 2, 3}, .mass = 5}}, {.eps2 = 1})[0], Force{}));
}

TEST(OracleForces, SoftenedBodiesMayCoincide) {
  const Force force = compute_forces({{.mass = 1}, {.mass = 3}}, {.eps2 = 4})[0];

  EXPECT_EQ(force.acceleration, Vector3<DoubleDouble>{});
  EXPECT_EQ(force.potential, -1.5);
}

TEST(OracleForces, RejectsUnsoftenedCoincidentBodiesOfAnyMass) {
  for (const double mass : {0.0, 1.0}) {
    Bodies bodies = make_seeded_clumps(70);
    bodies[3] = {.position = {0.0, 1, 2}, .mass = mass};
    bodies[68] = {.position = {-0.0, 1, 2}, .mass = 0};

    EXPECT_THAT([&] { compute_forces(bodies, {}); }, throws_input_error("bodies 3 and 68 coincide"));
  }
}

TEST(OracleForces, TargetSubsetIsBitIdenticalToFullField) {
  const Bodies bodies = make_seeded_clumps(301);
  const std::vector<std::size_t> targets{300, 0, 64, 64, 17};

  const std::vector<Force> full_field = compute_forces(bodies, {.eps2 = 1e-6});
  const std::vector<Force> subset = compute_forces(bodies, {.eps2 = 1e-6}, targets);

  for (std::size_t k = 0; k < targets.size(); ++k)
    EXPECT_TRUE(is_identical(subset[k], full_field[targets[k]]));
}

TEST(OracleForces, MasslessBodyDoesNotChangeOtherResults) {
  Bodies bodies = make_seeded_clumps(100);
  const std::vector<Force> before = compute_forces(bodies, {});
  bodies.insert(bodies.begin(), {.position = {0.1, 0.2, 0.3}, .mass = 0});

  const std::vector<Force> after = compute_forces(bodies, {});

  EXPECT_TRUE(std::equal(before.begin(), before.end(), after.begin() + 1, is_identical));
}

TEST(OracleForces, InstructionSetsAreBitIdentical) {
  const Bodies bodies = make_seeded_clumps(301);
  const std::vector<Force> expected = compute_forces(bodies, {.g = 0.3, .eps2 = 1e-7});

  for (const std::string& name : list_instruction_sets()) {
    const ScopedInstructionSet instruction_set(name);
    EXPECT_TRUE(std::ranges::equal(compute_forces(bodies, {.g = 0.3, .eps2 = 1e-7}), expected, is_identical))
        << name;
  }
}

TEST(OracleForces, ScalesExactlyWhereCubedDistancesOverflow) {
  const Bodies bodies = make_seeded_clumps(9);
  const Force expected = compute_forces(bodies, {})[4];

  for (const int exponent : {-400, 400}) {
    Bodies scaled = bodies;
    for (Body& body : scaled) {
      body.position = std::ldexp(1.0, exponent) * body.position;
      body.mass = std::ldexp(body.mass, 2 * exponent);
    }
    EXPECT_EQ(compute_forces(scaled, {})[4].acceleration, expected.acceleration);
  }
}

TEST(OracleForces, RejectsInputOutsideDomainWithItsValue) {
  const auto make_call = [](const Body& second_body, ForceLaw law = {}) {
    return [=] { compute_forces({{.mass = 1}, second_body}, law); };
  };

  EXPECT_THAT(make_call({.position = {NAN, 0, 0}, .mass = 1}),
              throws_input_error("body 1 has mass 1 and position (nan"));
  EXPECT_THAT(make_call({.position = {1, 0, 0}, .mass = -1}), throws_input_error("body 1 has mass -1"));
  EXPECT_THAT(make_call({.position = {1, 0, 0}, .mass = 1e-200}),
              throws_input_error("at least 1e-150 times the largest"));
  EXPECT_THAT(make_call({.position = {1e-200, 0, 0}, .mass = 1}),
              throws_input_error("body 0 is outside the oracle's range"));
  EXPECT_THAT(make_call({.position = {1e200, 0, 0}, .mass = 1}),
              throws_input_error("body 0 is outside the oracle's range"));
  EXPECT_THAT(make_call({.position = {1, 0, 0}, .mass = 1}, {.g = 0}), throws_input_error("G = 0;"));
  EXPECT_THAT(make_call({.position = {1, 0, 0}, .mass = 1}, {.eps2 = -1}), throws_input_error("eps2 = -1;"));
}

TEST(OracleInvariants, BurrauEnergyMatchesClosedForm) {
  const DoubleDouble energy = compute_invariants(get_bundled_config("burrau").bodies, {}).energy;

  EXPECT_LT(compute_distance(energy, DoubleDouble(-769) / 60), 1e-30);
}

TEST(OracleInvariants, TwoBodyInvariantsMatchClosedForm) {
  const Invariants sums = compute_invariants({{{1, 0, 0}, {0, 2, 0}, 3}, {{-3, 0, 0}, {0, 0, 1}, 5}}, {});

  EXPECT_EQ(sums.energy, 6 + 2.5 - 3.75);
  EXPECT_EQ(sums.momentum, (Vector3<DoubleDouble>{0, 6, 5}));
  EXPECT_EQ(sums.angular_momentum, (Vector3<DoubleDouble>{0, 15, 6}));
  EXPECT_EQ(sums.center_of_mass, (Vector3<DoubleDouble>{-1.5, 0, 0}));
}

}  // namespace
}  // namespace plumbline::oracle
