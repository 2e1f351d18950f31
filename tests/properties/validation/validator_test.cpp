#include "properties/validation/validator.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "model/initial_conditions.hpp"
#include "support/errors.hpp"

namespace plumbline::properties {
namespace {

using oracle::SoftenedLaw;
using testing::HasSubstr;

/// Models a user's program: every operation is in Real, and the spline has the form in GADGET's papers. It is
/// independent of the oracle's pair law on purpose.
template <class Real>
Field compute_direct_sum(const Bodies& bodies, const SoftenedLaw& law) {
  Field field;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Vector3<Real> a;
    Real potential = 0;
    for (std::size_t j = 0; j < bodies.size(); ++j) {
      if (j == i) continue;
      Vector3<Real> d;
      for (std::size_t axis = 0; axis < 3; ++axis)
        d[axis] = Real(bodies[j].position[axis]) - Real(bodies[i].position[axis]);
      const auto eps = Real(std::max(law.get_body_eps(i), law.get_body_eps(j)));
      const Real r = std::sqrt(dot(d, d) + (law.softening == SofteningLaw::plummer ? eps * eps : 0));
      const Real h = Real(2.8) * eps;
      const Real u = r / h;
      Real force_factor = 1 / (r * r * r);
      if (law.softening == SofteningLaw::spline && u < 1) {
        force_factor = (u < 0.5 ? Real(32.0 / 3) + u * u * (32 * u - Real(38.4))
                                : Real(64.0 / 3) - 48 * u + Real(38.4) * u * u - Real(32.0 / 3) * u * u * u -
                                      Real(1.0 / 15) / (u * u * u)) /
                       (h * h * h);
      }
      a += Real(law.g) * Real(bodies[j].mass) * force_factor * d;
      potential -= Real(law.g) * Real(bodies[j].mass) / r;
    }
    field.acceleration.push_back({a.x, a.y, a.z});
    if (law.softening == SofteningLaw::plummer) field.potential.push_back(potential);
  }
  return field;
}

class Validator : public testing::Test {
 protected:
  Validator() {
    Random random(7);
    problem.bodies = make_clumps(200, random);
    for (std::size_t i = 0; i < problem.bodies.size(); ++i)
      lengths.push_back(random.sample_uniform(0.01, 0.2));
  }

  ValidationReport run_validator(const Field& field, Precision precision = Precision::f64,
                                 const ValidationOptions& options = {}) const {
    return validate_field({problem, law, field, precision}, options);
  }

  Field compute_correct_field() const { return compute_direct_sum<double>(problem.bodies, law); }

  void expect_explanation(const Field& field, const std::string& substring,
                          Precision precision = Precision::f64) const {
    const ValidationReport report = run_validator(field, precision);
    EXPECT_EQ(report.verdict, Verdict::fail);
    EXPECT_THAT(report.explanations, testing::Contains(HasSubstr(substring)));
  }

  Problem problem;
  std::vector<double> lengths;
  SoftenedLaw law{.g = 0.7, .eps = 0.03};
};

TEST_F(Validator, CorrectProgramsPassUnderEveryLaw) {
  for (const SoftenedLaw& variant :
       {law, SoftenedLaw{}, SoftenedLaw{.softening = SofteningLaw::spline, .eps = 0.3},
        SoftenedLaw{.eps = 1, .eps_factors = lengths},
        SoftenedLaw{.softening = SofteningLaw::spline, .eps = 1, .eps_factors = lengths}}) {
    law = variant;

    EXPECT_EQ(run_validator(compute_correct_field()).verdict, Verdict::pass);
    EXPECT_EQ(run_validator(compute_direct_sum<float>(problem.bodies, law), Precision::f32).verdict,
              Verdict::pass);
  }
}

TEST_F(Validator, F32ProgramPassesWithRoundedOrUnroundedBodies) {
  for (Body& body : problem.bodies) body.position += {100, 100, 100};

  const ValidationReport rounded =
      run_validator(compute_direct_sum<float>(problem.bodies, law), Precision::f32);
  const ValidationReport unrounded = run_validator(compute_correct_field(), Precision::f32);

  EXPECT_EQ(std::pair(rounded.verdict, rounded.input_precision), std::pair(Verdict::pass, Precision::f32));
  EXPECT_EQ(std::pair(unrounded.verdict, unrounded.input_precision),
            std::pair(Verdict::pass, Precision::f64));
}

TEST_F(Validator, SingleBodyAndCancelingForcesPass) {
  for (const Bodies& bodies : {Bodies{{.mass = 1}}, make_cubic_lattice(3, 1),
                               Bodies{{{-1, 0, 0}, {}, 1}, {{}, {}, 1}, {{1, 0, 0}, {}, 1}}}) {
    problem.bodies = bodies;

    EXPECT_EQ(run_validator(compute_correct_field()).verdict, Verdict::pass);
  }
}

TEST_F(Validator, F32ArithmeticFailsAsF64) {
  expect_explanation(compute_direct_sum<float>(problem.bodies, law), "single precision");
}

TEST_F(Validator, MissingPairFailsWithoutExplanation) {
  Field field = compute_correct_field();
  Bodies without_last_source = problem.bodies;
  without_last_source[199].mass = 0;
  field.acceleration[17] = compute_direct_sum<double>(without_last_source, law).acceleration[17];

  const ValidationReport report = run_validator(field);

  EXPECT_EQ(report.verdict, Verdict::fail);
  EXPECT_EQ(report.worst_mismatch.value().body, 17);
  EXPECT_THAT(report.explanations, testing::IsEmpty());
}

TEST_F(Validator, IdentifiesDifferentLaw) {
  const Bodies& bodies = problem.bodies;

  expect_explanation(compute_direct_sum<double>(bodies, {.g = -0.7, .eps = 0.03}), "by the opposite sign:");
  expect_explanation(compute_direct_sum<double>(bodies, {.g = 43018.7, .eps = 0.03}), "by G = 43018.7:");
  expect_explanation(compute_direct_sum<double>(bodies, {.g = 0.7}), "by eps = 0:");
  expect_explanation(compute_direct_sum<double>(bodies, {.g = 0.7, .eps = std::sqrt(0.03)}),
                     "by eps = 0.1732");
  expect_explanation(compute_direct_sum<float>(bodies, {.g = 0.7, .eps = 0.031}),
                     "by eps = 0.031:", Precision::f32);
  expect_explanation(compute_direct_sum<double>(bodies, {.g = -2, .eps = 0.1}),
                     "by the opposite sign and G = 2 and eps = 0.1:");
  expect_explanation(
      compute_direct_sum<double>(bodies, {.g = 0.7, .softening = SofteningLaw::spline, .eps = 0.03}),
      "cubic-spline softening and eps = 0.03:");
  law = {.eps = 1, .eps_factors = lengths};
  expect_explanation(compute_direct_sum<double>(bodies, {.eps = 2.8, .eps_factors = lengths}),
                     "each body's eps times 2.8:");
}

TEST_F(Validator, PrefersZeroSofteningOverNarrowSpline) {
  problem.bodies = make_cubic_lattice(4, 1);

  expect_explanation(compute_direct_sum<double>(problem.bodies, {.g = 0.7}), "by eps = 0:");
}

TEST_F(Validator, IdentifiesDifferentConventions) {
  Field times_mass = compute_correct_field(), with_self_term = times_mass, positive_potential = times_mass;
  for (std::size_t i = 0; i < problem.bodies.size(); ++i) {
    times_mass.acceleration[i] = problem.bodies[i].mass * times_mass.acceleration[i];
    with_self_term.potential[i] -= law.g * problem.bodies[i].mass / law.eps;
    positive_potential.potential[i] *= -1;
  }

  expect_explanation(times_mass, "forces (m a)");
  expect_explanation(with_self_term, "self term");
  expect_explanation(positive_potential, "potential has the opposite sign.");
}

TEST_F(Validator, ResultsWithFewDigitsAreUninformativeUnlessWrong) {
  for (const char* format : {"{:.6e}", "{:g}", "{:f}", "{:.10f}"}) {
    Field field{.acceleration = compute_correct_field().acceleration};
    for (Vec3& a : field.acceleration) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        a[axis] = std::stod(fmt::format(fmt::runtime(format), a[axis]));
    }

    EXPECT_EQ(run_validator(field).verdict, Verdict::uninformative) << format;
    EXPECT_THAT(run_validator(field).reason, HasSubstr("printed digits"));
    field.acceleration[5].x = field.acceleration[6].x;
    EXPECT_EQ(run_validator(field).verdict, Verdict::fail) << format;
  }
}

TEST_F(Validator, RejectsUnitsInWhichErrorsUnderflowOrOverflow) {
  const Bodies unscaled = problem.bodies;
  for (const auto& [length, mass] : {std::pair(1.0, 1e-170), {1.0, 1e170}, {1e110, 1e90}, {1e50, 1e-90}}) {
    problem.bodies = unscaled;
    for (Body& body : problem.bodies) {
      body.position = length * body.position;
      body.mass *= mass;
    }

    EXPECT_THAT([&] { run_validator(compute_correct_field()); },
                testing::ThrowsMessage<InputError>(HasSubstr("change the units")));
  }
}

TEST_F(Validator, OnlyStrictThresholdUsesDoubleDoubleReference) {
  const Field field = compute_correct_field();

  EXPECT_FALSE(run_validator(field, Precision::f64, {{.p99 = 1e-3}}).is_reference_double_double);
  EXPECT_TRUE(
      run_validator(field, Precision::f64, {{.median = 1e-15, .p99 = 1e-3}}).is_reference_double_double);
}

TEST_F(Validator, ThresholdsApplyToErrorQuantiles) {
  Field field = compute_correct_field();
  for (std::size_t i = 0; i < field.acceleration.size(); ++i) {
    field.acceleration[i] = (i == 5 ? 1.5 : i % 2 == 0 ? 1.001 : 0.999) * field.acceleration[i];
  }

  const ValidationReport report = run_validator(field, Precision::f64, {{.median = 2e-3, .p99 = 2e-3}});

  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_NEAR(report.errors.p99, 1e-3, 1e-12);
  EXPECT_EQ(report.worst_body_index, 5);
  EXPECT_EQ(run_validator(field, Precision::f64, {{.p99 = 5e-4}}).verdict, Verdict::fail);
  EXPECT_EQ(run_validator(field, Precision::f64, {{.max = 0.1}}).verdict, Verdict::fail);
  expect_explanation(field, "--max-p99");
}

TEST_F(Validator, SampleIncludesNanZeroResultAndLastBody) {
  for (const auto& [index, acceleration] :
       {std::pair(83, Vec3{NAN, 0, 0}), std::pair(121, Vec3{}), std::pair(199, Vec3{1, 1, 1})}) {
    Field field = compute_correct_field();
    field.acceleration[index] = acceleration;

    const ValidationReport report = run_validator(field, Precision::f64, {.target_count = 7});

    EXPECT_EQ(report.verdict, Verdict::fail);
    EXPECT_EQ(report.target_count, 7);
    EXPECT_EQ(report.worst_body_index, index);
  }
}

TEST_F(Validator, NanFailsWithAnyThreshold) {
  Field field = compute_correct_field();
  field.acceleration[3].y = NAN;

  EXPECT_EQ(run_validator(field, Precision::f64, {{.median = 1}}).verdict, Verdict::fail);
}

TEST_F(Validator, F32AtLargeBodyCountIsUninformativeButGrossErrorFails) {
  problem.bodies.assign(400'000, {.position = {1, 0, 0}, .mass = 1});
  problem.bodies.back() = {};
  law = {.eps = 1};
  const auto validate_last_body = [&](double factor) {
    const Field field{.acceleration =
                          std::vector(problem.bodies.size(), Vec3{factor * 399'999 / std::sqrt(8), 0, 0})};
    return run_validator(field, Precision::f32, {.target_count = 1}).verdict;
  };

  EXPECT_EQ(validate_last_body(1), Verdict::uninformative);
  EXPECT_EQ(validate_last_body(2), Verdict::fail);
}

TEST_F(Validator, RejectsInvalidOptions) {
  EXPECT_THROW(run_validator({}), InputError);
  EXPECT_THROW(run_validator(compute_correct_field(), Precision::f64, {.target_count = 0}), InputError);
  EXPECT_THROW(run_validator(compute_correct_field(), Precision::f64, {{.p99 = NAN}}), InputError);
}

}  // namespace
}  // namespace plumbline::properties
