#include "oracle/multiprecision/multiprecision.hpp"

#include "model/initial_conditions.hpp"
#include "oracle/certification.hpp"
#include "oracle/stepper.hpp"
#include "oracle/taylor_integrator.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

double compute_absolute_error(const DoubleDouble& actual, const Multiprecision& expected) {
  return double(abs(expected - actual.hi - actual.lo));
}

/// Clumps far from the origin, with masses over twelve decades and one very close pair.
Bodies make_ill_conditioned_bodies(std::size_t body_count, Random& random) {
  Bodies bodies = make_clumps(body_count, random);
  for (Body& body : bodies) {
    body.position += {1e3, 0, 0};
    body.mass = random.sample_log_uniform(-40, 0);
  }
  bodies[1].position = bodies[0].position + 1e-11 * random.sample_unit_vector();
  return bodies;
}

/// The error of `text`, in units of its last digit.
double compute_last_digit_error(const std::string& text, const Multiprecision& expected) {
  const int last_exponent = std::stoi(text.substr(text.find('e') + 1)) - count_significant_digits(text) + 1;
  return double(abs(Multiprecision(text) - expected) / pow(Multiprecision(10), last_exponent));
}

void expect_correct_digits(const CertifiedState& state, const Frame<Multiprecision>& expected) {
  ASSERT_GE(state.digit_count, 15);
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_LT(
          compute_last_digit_error(state.bodies[i].position[axis], expected.system.bodies[i].position[axis]),
          1);
      EXPECT_LT(
          compute_last_digit_error(state.bodies[i].velocity[axis], expected.system.bodies[i].velocity[axis]),
          1);
    }
  }
  EXPECT_LT(compute_last_digit_error(state.invariants.energy,
                                     sum_invariants(expected.system.bodies, expected.field).energy),
            1);
}

// The formula here is independent of oracle/equations/pair_law-inl.hpp on purpose.
TEST(OracleMultiprecision, MatchesIndependentFormulaTo60Digits) {
  const ScopedPrecision precision(65);
  Random random(1);
  const auto system =
      make_system<Multiprecision>(make_ill_conditioned_bodies(12, random), {.g = 0.7, .eps2 = 1e-9});
  const auto& [bodies, law] = system;

  const BasicForce<Multiprecision> force = compute_forces(system, make_index_range(0, 1))[0];

  Multiprecision acceleration = 0, potential = 0;
  for (std::size_t j = 1; j < bodies.size(); ++j) {
    const Vector3<Multiprecision> offset = bodies[j].position - bodies[0].position;
    acceleration +=
        law.g * bodies[j].mass * offset.y * pow(dot(offset, offset) + law.eps2, Multiprecision(-1.5));
    potential -= law.g * bodies[j].mass * pow(dot(offset, offset) + law.eps2, Multiprecision(-0.5));
  }
  EXPECT_LT(double(abs(force.acceleration.y / acceleration - 1)), 1e-60);
  EXPECT_LT(double(abs(force.potential / potential - 1)), 1e-60);
}

TEST(OracleMultiprecision, DoubleDoubleFieldIsWithinItsBound) {
  const ScopedPrecision precision;
  Random random(2);
  for (const std::size_t body_count : {2, 3, 31, 33, 65, 130}) {
    const Bodies bodies = make_ill_conditioned_bodies(body_count, random);
    const ForceLaw law{.g = random.sample_log_uniform(-40, 10),
                       .eps2 = body_count % 2 == 0 ? 0 : random.sample_log_uniform(-30, 0)};
    const double bound = count_force_roundoffs(body_count) * 0x1p-106;
    const std::vector<std::size_t> targets = make_index_range(0, body_count);
    const auto expected = compute_forces(make_system<Multiprecision>(bodies, law), targets);

    for (const auto& field :
         {compute_forces(bodies, law), compute_forces(make_system<DoubleDouble>(bodies, law), targets)}) {
      for (const std::size_t i : targets) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          ASSERT_LE(compute_absolute_error(field[i].acceleration[axis], expected[i].acceleration[axis]),
                    bound * expected[i].magnitude[axis]);
        }
        ASSERT_LE(compute_absolute_error(field[i].potential, expected[i].potential),
                  bound * -double(expected[i].potential));
      }
    }
  }
}

TEST(OracleMultiprecision, RejectsCoincidentBodies) {
  const ScopedPrecision precision;

  EXPECT_THAT([] { compute_forces(make_system<Multiprecision>(Bodies(2), {}), make_index_range(0, 2)); },
              throws_input_error("bodies 0 and 1 coincide"));
}

TEST(OracleMultiprecision, ConfirmsCertifiedDigitsOfStepper) {
  const ScopedPrecision precision;
  const golden::ScenarioConfig cluster = get_bundled_config("plummer-16");
  for (const Scheme scheme : {Scheme::kick_drift, Scheme::leapfrog}) {
    CertifiedRun<DoubleDouble, Stepper> run(make_system<DoubleDouble>(cluster.bodies, cluster.law), scheme,
                                            0.1);
    Stepper<Multiprecision> reference(make_system<Multiprecision>(cluster.bodies, cluster.law), scheme, 0.1);

    for (const std::uint64_t step : {1, 10, 100})
      expect_correct_digits(run.advance_to(step, 28), reference.advance_to(step));
  }
}

TEST(OracleMultiprecision, ConfirmsCertifiedDigitsOfTaylorIntegrator) {
  const ScopedPrecision precision;
  Random random(3);
  for (const std::size_t body_count : {2, 3, 4, 5}) {
    const Bodies bodies = plummer_sphere(body_count, random);
    const ForceLaw law{.g = 1.3, .eps2 = body_count == 4 ? 0.01 : 0};
    CertifiedRun<DoubleDouble, TaylorIntegrator> run(make_system<DoubleDouble>(bodies, law));
    TaylorIntegrator<Multiprecision> reference(make_system<Multiprecision>(bodies, law));

    for (const double time : {0.01, 1.0, 3.0}) {
      expect_correct_digits(run.advance_to(DoubleDouble(time), 28), reference.advance_to(time));
    }
  }
}

}  // namespace
}  // namespace plumbline::oracle
