#include <cmath>
#include <numbers>

#include "oracle/certification.hpp"
#include "oracle/simd/instruction_sets.hpp"
#include "oracle/stepper.hpp"
#include "oracle/taylor_integrator.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

using DoubleDoubleBodies = std::vector<BasicBody<DoubleDouble>>;

System<DoubleDouble> make_test_system(const Bodies& bodies, const ForceLaw& law = {}) {
  return make_system<DoubleDouble>(bodies, law);
}

DoubleDoubleBodies integrate_until(const Bodies& bodies, const DoubleDouble& time, const ForceLaw& law = {}) {
  return TaylorIntegrator<DoubleDouble>(make_test_system(bodies, law)).advance_to(time).system.bodies;
}

DoubleDouble compute_energy(const Frame<DoubleDouble>& frame) {
  return sum_invariants(frame.system.bodies, frame.field).energy;
}

/// The input of the Benchmarks Game's n-body program.
Bodies make_jovian_planets() {
  Bodies bodies{{.mass = 1},
                {{4.84143144246472090e+00, -1.16032004402742839e+00, -1.03622044471123109e-01},
                 {1.66007664274403694e-03, 7.69901118419740425e-03, -6.90460016972063023e-05},
                 9.54791938424326609e-04},
                {{8.34336671824457987e+00, 4.12479856412430479e+00, -4.03523417114321381e-01},
                 {-2.76742510726862411e-03, 4.99852801234917238e-03, 2.30417297573763929e-05},
                 2.85885980666130812e-04},
                {{1.28943695621391310e+01, -1.51111514016986312e+01, -2.23307578892655734e-01},
                 {2.96460137564761618e-03, 2.37847173959480950e-03, -2.96589568540237556e-05},
                 4.36624404335156298e-05},
                {{1.53796971148509165e+01, -2.59193146099879641e+01, 1.79258772950371181e-01},
                 {2.68067772490389322e-03, 1.62824170038242295e-03, -9.51592254519715870e-05},
                 5.15138902046611451e-05}};
  Vec3 momentum;
  for (Body& body : bodies) {
    body.velocity = 365.24 * body.velocity;
    momentum += body.mass * body.velocity;
    body.mass *= 4 * std::numbers::pi * std::numbers::pi;
  }
  bodies[0].velocity = -momentum;
  return bodies;
}

/// A massless body at radius 1 with speed 1 about a unit mass: x = cos t, y = sin t.
const Bodies unit_circle{{.mass = 1}, {{1, 0, 0}, {0, 1, 0}, 0}};

TEST(OracleStepper, KickDriftMatchesBenchmarksGameEnergies) {
  Stepper<DoubleDouble> stepper(make_test_system(make_jovian_planets()), Scheme::kick_drift, 0.01);

  EXPECT_NEAR(compute_energy(stepper.advance_to(0)).hi, -0.169075164, 5e-10);
  EXPECT_NEAR(compute_energy(stepper.advance_to(1000)).hi, -0.169087605, 5e-10);
}

TEST(OracleStepper, LeapfrogIsKickDriftKick) {
  Stepper<DoubleDouble> stepper(make_test_system({{.mass = 1}, {{1, 0, 0}, {}, 0}}), Scheme::leapfrog, 1);

  const BasicBody<DoubleDouble> body = stepper.advance_to(1).system.bodies[1];

  EXPECT_EQ(body.position.x, 0.5);
  EXPECT_EQ(body.velocity.x, -0.5 - 2);
}

TEST(OracleStepper, SingleStageSchemesMatchTheirDefinitions) {
  // x = 1, v = 2, a = -1 and dt = 0.5.
  const System<DoubleDouble> system = make_test_system({{.mass = 1}, {{1, 0, 0}, {2, 0, 0}, 0}});
  for (const auto& [scheme, expected_position] : {std::pair(Scheme::kick_drift, 1.75),
                                                  {Scheme::euler, 2},
                                                  {Scheme::taylor2, 1.875},
                                                  {Scheme::kick, 1}}) {
    const BasicBody<DoubleDouble> body =
        Stepper<DoubleDouble>(system, scheme, 0.5).advance_to(1).system.bodies[1];

    EXPECT_EQ(body.position.x, expected_position) << get_enum_name(scheme);
    EXPECT_EQ(body.velocity.x, 1.5) << get_enum_name(scheme);
  }
}

TEST(OracleStepper, CoincidenceErrorIncludesStepIndex) {
  Stepper<DoubleDouble> stepper(make_test_system({{.mass = 1}, {{1, 0, 0}, {}, 0}}), Scheme::kick_drift, 1);

  EXPECT_THAT([&] { stepper.advance_to(5); }, throws_input_error("after step 1, bodies 0 and 1 coincide"));
}

TEST(OracleTaylor, CircularOrbitMatchesSineForwardAndBackward) {
  const DoubleDouble sine_of_ten =
      NumberTraits<DoubleDouble>::parse_text("-0.54402111088936981340474766185137728");

  EXPECT_LT(compute_distance(integrate_until(unit_circle, 10)[1].position.y, sine_of_ten), 1e-28);
  EXPECT_LT(compute_distance(integrate_until(unit_circle, -10)[1].position.y, -sine_of_ten), 1e-28);
}

TEST(OracleTaylor, OrbitIsIndependentOfUnits) {
  for (const double length : {0x1p-70, 0x1p70}) {
    // With G m = length, the speed stays 1 and times scale like lengths.
    const Bodies scaled{{.mass = length}, {{length, 0, 0}, {0, 1, 0}, 0}};

    EXPECT_LT(compute_distance(integrate_until(scaled, 10 * length)[1].velocity.y,
                               integrate_until(unit_circle, 10)[1].velocity.y),
              1e-28);
  }
}

TEST(OracleTaylor, SingleBodyMovesUniformly) {
  EXPECT_EQ(integrate_until({{{1, 2, 3}, {1, 0, -1}, 1}}, 1e6)[0].position,
            (Vector3<DoubleDouble>{1e6 + 1, 2, 3 - 1e6}));
}

TEST(OracleTaylor, PleiadesMatchesPublishedState) {
  const std::array<std::array<double, 4>, 7> published{{
      {0.3706139143970502, -3.943437585517392, 3.417003806314313, -3.741244961234010},
      {3.237284092057233, -3.271380973972550, 1.354584501625501, 0.3773459685750630},
      {-3.222559032418324, 5.225081843456543, -2.590065597810775, 0.9386858869551073},
      {0.6597091455775310, -2.590612434977470, 2.025053734714242, 0.3667922227200571},
      {0.3425581707156584, 1.198213693392275, -1.155815100160448, -0.3474046353808490},
      {1.562172101400631, -0.2429682344935824, -0.8072988170223021, 2.344915448180937},
      {-0.7003092922212495, 1.091449240428980, 0.5952396354208710, -1.947020434263292},
  }};

  const DoubleDoubleBodies state = integrate_until(get_bundled_config("pleiades").bodies, 3);

  for (std::size_t i = 0; i < state.size(); ++i) {
    const std::array actual{state[i].position.x, state[i].position.y, state[i].velocity.x,
                            state[i].velocity.y};
    for (std::size_t k = 0; k < 4; ++k)
      EXPECT_LT(compute_distance(actual[k], published[i][k]), 2e-15) << i << ' ' << k;
  }
}

TEST(OracleTaylor, BurrauProblemEjectsLightestBodyFromBinary) {
  const Bodies state = convert_bodies<double>(integrate_until(get_bundled_config("burrau").bodies, 70));

  const Vec3 offset = state[2].position - state[1].position;
  const Vec3 velocity = state[2].velocity - state[1].velocity;
  const double semi_major_axis = 1 / (2 / norm(offset) - dot(velocity, velocity) / 9);
  EXPECT_NEAR(semi_major_axis, 0.55249644, 1e-8);
  EXPECT_NEAR(state[0].position.x, 6.933463599, 1e-9);
  EXPECT_NEAR(state[0].position.y, 20.26180431, 1e-8);
  EXPECT_GT(dot(state[0].velocity, state[0].velocity) / 2, 9 / norm(state[0].position));
}

TEST(OracleTaylor, CollisionErrorIncludesBodiesAndTime) {
  // Free fall from a distance of 2 takes pi / sqrt(2).
  const Bodies bodies{{{0, 1e3, 0}, {}, 0}, {{5, 1, 1}, {}, 1}, {{7, 1, 1}, {}, 1}};

  EXPECT_THAT([&] { integrate_until(bodies, 3); },
              throws_input_error("bodies 1 and 2 collide at t = 2.22144146907918"));
}

TEST(OracleTaylor, SoftenedBodiesPassThroughEachOther) {
  TaylorIntegrator<DoubleDouble> integrator(
      make_test_system({{{-1, 0, 0}, {}, 1}, {{1, 0, 0}, {}, 1}}, {.eps2 = 2.25}));

  const Frame<DoubleDouble>& frame = integrator.advance_to(6);

  EXPECT_GT(frame.system.bodies[0].position.x, 0);
  EXPECT_LT(compute_distance(compute_energy(frame), DoubleDouble(-2) / 5), 1e-29);
}

TEST(OracleTaylor, IntermediateOutputsDoNotChangeResult) {
  const Bodies bodies = get_bundled_config("figure-eight").bodies;
  TaylorIntegrator<DoubleDouble> integrator(make_test_system(bodies));

  for (const double time : {0.1, 0.11, 1.7}) integrator.advance_to(time);

  EXPECT_EQ(integrator.advance_to(2).system.bodies, integrate_until(bodies, 2));
}

TEST(OracleTaylor, InstructionSetsAreBitIdenticalForAnyBodyCount) {
  const golden::ScenarioConfig cluster = get_bundled_config("plummer-64");
  for (const int body_count : {2, 3, 4, 5, 8, 9, 47}) {
    const Bodies bodies(cluster.bodies.begin(), cluster.bodies.begin() + body_count);
    const DoubleDoubleBodies expected = integrate_until(bodies, 0.05, cluster.law);

    for (const std::string& name : list_instruction_sets()) {
      const ScopedInstructionSet instruction_set(name);
      EXPECT_EQ(integrate_until(bodies, 0.05, cluster.law), expected) << name << ", N = " << body_count;
    }
  }
}

TEST(OracleTaylor, RejectsSeriesAboveMemoryLimit) {
  EXPECT_THAT([] { integrate_until(get_bundled_config("lattice-4096").bodies, 1); },
              throws_input_error("N = 4096; expected at most"));
}

TEST(OracleCertification, UnderflowReducesDigitCount) {
  CertifiedRun<DoubleDouble, Stepper> run(make_test_system(get_bundled_config("burrau").bodies),
                                          Scheme::kick_drift, 1e-305);

  EXPECT_LT(run.advance_to(1, 28).digit_count, 18);
}

TEST(OracleCertification, ChaosReducesDigitCount) {
  CertifiedRun<DoubleDouble, TaylorIntegrator> run(make_test_system(get_bundled_config("burrau").bodies));

  EXPECT_GE(run.advance_to(DoubleDouble(1), 28).digit_count, 26);
  EXPECT_THAT(run.advance_to(DoubleDouble(70), 28).digit_count,
              testing::AllOf(testing::Ge(12), testing::Le(17)));
}

}  // namespace
}  // namespace plumbline::oracle
