#include "oracle/softened/field.hpp"

#include "model/initial_conditions.hpp"
#include "oracle/simd/instruction_sets.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

const std::vector<std::size_t> first_body{0};

Force compute_unit_mass_field(double distance, const SoftenedLaw& law) {
  return compute_double_double_field({{}, {.position = {distance, 0, 0}, .mass = 1}}, law, first_body)[0];
}

TEST(Spline, IsNewtonianOutsideSupportAndMatchesPlummerPotentialAtCenter) {
  const SoftenedLaw law{.softening = SofteningLaw::spline, .eps = 1.25};

  EXPECT_EQ(compute_unit_mass_field(4, law).acceleration.x, DoubleDouble(1.0 / 16));
  EXPECT_DOUBLE_EQ(compute_unit_mass_field(3.5 - 1e-9, law).acceleration.x.hi,
                   1 / ((3.5 - 1e-9) * (3.5 - 1e-9)));
  EXPECT_DOUBLE_EQ(compute_unit_mass_field(3.5 - 1e-9, law).potential.hi, -1 / (3.5 - 1e-9));
  EXPECT_DOUBLE_EQ(compute_unit_mass_field(0, law).potential.hi, -0.8);
}

TEST(Spline, HalfSupportRadiusEnclosesNineteenThirtiethsOfMass) {
  const SoftenedLaw law{.softening = SofteningLaw::spline, .eps = 1.25};

  for (const double r : {std::nextafter(1.75, 0), 1.75}) {
    EXPECT_DOUBLE_EQ(compute_unit_mass_field(r, law).acceleration.x.hi * r * r, 19.0 / 30);
  }
}

TEST(Spline, ForceIsGradientOfPotential) {
  const SoftenedLaw law{.softening = SofteningLaw::spline, .eps = 1};
  constexpr double step = 0x1p-30;

  for (const double r : {0.25, 1.25, 1.5, 2.5}) {
    const DoubleDouble difference =
        compute_unit_mass_field(r + step, law).potential - compute_unit_mass_field(r - step, law).potential;
    EXPECT_DOUBLE_EQ(difference.hi / (2 * step), compute_unit_mass_field(r, law).acceleration.x.hi);
  }
}

TEST(PairRule, SelectsMaximumOrRootMeanSquare) {
  const std::vector<double> lengths{1, 7};

  EXPECT_DOUBLE_EQ(compute_unit_mass_field(24, {.eps = 1, .eps_factors = lengths}).potential.hi, -1.0 / 25);
  EXPECT_DOUBLE_EQ(compute_unit_mass_field(12, {.eps = 1, .eps_factors = lengths, .pair_rule = PairRule::rms})
                       .potential.hi,
                   -1.0 / 13);
}

TEST(DoubleField, IsWithinItsBoundUnderEveryLaw) {
  Random random(1);
  Bodies bodies = make_clumps(203, random);
  bodies[7].mass = 0;
  std::vector<double> lengths(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) lengths[i] = i % 5 == 0 ? 0 : random.sample_uniform();
  const std::vector<std::size_t> targets = make_index_range(0, bodies.size());
  const auto compute_bound = [](double magnitude, double spline_magnitude) {
    return 0x1p-53 * (double_field_roundoffs * magnitude + spline_term_roundoffs * spline_magnitude);
  };
  for (int variant = 0; variant < 16; ++variant) {
    const SoftenedLaw law{3,
                          static_cast<SofteningLaw>(variant & 1),
                          0.1,
                          std::span(lengths).first((variant & 2) != 0 ? lengths.size() : 0),
                          static_cast<PairRule>(variant >> 2 & 1),
                          static_cast<Precision>(variant >> 3)};

    const std::vector<TermSums> actual = compute_double_field(bodies, law, targets);
    const std::vector<Force> expected = compute_double_double_field(bodies, law, targets);

    for (const std::size_t i : targets) {
      ASSERT_LE(compute_distance(actual[i].force.acceleration.y, expected[i].acceleration.y),
                compute_bound(actual[i].magnitude.acceleration.y, actual[i].spline_magnitude.acceleration.y))
          << variant;
      ASSERT_LE(compute_distance(actual[i].force.potential, expected[i].potential),
                compute_bound(actual[i].magnitude.potential, actual[i].spline_magnitude.potential));
    }
  }
}

TEST(DoubleField, InstructionSetsAreBitIdentical) {
  Random random(1);
  const Bodies bodies = make_clumps(203, random);
  const auto compute_outputs = [&](SofteningLaw softening) {
    std::vector<double> outputs;
    for (const TermSums& sums : compute_double_field(bodies, {.softening = softening, .eps = 0.02},
                                                     make_index_range(0, bodies.size()))) {
      outputs.insert(outputs.end(),
                     {sums.force.acceleration.x.hi, sums.force.potential.lo, sums.magnitude.potential,
                      sums.spline_magnitude.acceleration.z, sums.lipschitz_bound});
    }
    return outputs;
  };

  for (const SofteningLaw softening : {SofteningLaw::plummer, SofteningLaw::spline}) {
    const std::vector<double> expected = compute_outputs(softening);
    for (const std::string& name : list_instruction_sets()) {
      const ScopedInstructionSet instruction_set(name);
      EXPECT_EQ(compute_outputs(softening), expected) << name;
    }
  }
}

TEST(DoubleField, CapsEachTermBeforeSumming) {
  const Bodies bodies{{}, {.position = {1, 0, 0}, .mass = 1}, {.position = {-2, 0, 0}, .mass = 1}};
  const std::vector<Magnitudes> caps{{{1, 1, 1}, 1.5}};

  const TermSums sums = sum_terms_with_caps(bodies, {.g = 2}, first_body, caps)[0];

  EXPECT_EQ(sums.magnitude.acceleration, (Vec3{1.5, 0, 0}));
  EXPECT_EQ(sums.magnitude.potential, 2.5);
  EXPECT_EQ(sums.lipschitz_bound, 2 * 2 * (1 + 1.0 / 8));
}

TEST(DoubleField, RejectsUnsoftenedCoincidentBodies) {
  const Bodies bodies{{.mass = 1}, {.position = {1, 0, 0}, .mass = 1}, {.mass = 1}};

  EXPECT_THAT([&] { compute_double_field(bodies, {}, first_body); }, throws_input_error("bodies 0 and 2"));
}

}  // namespace
}  // namespace plumbline::oracle
