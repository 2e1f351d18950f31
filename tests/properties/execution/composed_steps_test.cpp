#include "properties/execution/composed_steps.hpp"

#include <gtest/gtest.h>

#include "properties/execution/errors.hpp"

namespace plumbline::properties {
namespace {

/// a = -x
std::vector<Vec3> compute_spring_accelerations(const Problem& problem) {
  return {-problem.bodies[0].position};
}

TEST(ComposedSteps, EachSchemeMatchesClosedForm) {
  const Problem problem{.bodies = {{.position = {1, 0, 0}, .velocity = {2, 0, 0}, .mass = 1}}};
  struct ClosedForm {
    Scheme scheme;
    double position;
    double velocity;
  };

  for (const auto& [scheme, position, velocity] : {ClosedForm{Scheme::kick_drift, 1.75, 1.5},
                                                   {Scheme::leapfrog, 1.875, 1.28125},
                                                   {Scheme::euler, 2, 1.5},
                                                   {Scheme::taylor2, 1.875, 1.5},
                                                   {Scheme::kick, 1, 1.5}}) {
    const Bodies bodies =
        compose_steps(problem, scheme, {.dt = 0.5}, Domain({}), compute_spring_accelerations);

    EXPECT_EQ(bodies[0].position.x, position) << get_enum_name(scheme);
    EXPECT_EQ(bodies[0].velocity.x, velocity) << get_enum_name(scheme);
  }
}

TEST(ComposedSteps, LeapfrogReusesFieldOfClosingKick) {
  int evaluation_count = 0;
  const auto count_evaluation = [&](const Problem& problem) {
    ++evaluation_count;
    return compute_spring_accelerations(problem);
  };

  compose_steps({.bodies = {{.mass = 1}}}, Scheme::leapfrog, {.dt = 0.5, .step_count = 3}, Domain({}),
                count_evaluation);

  EXPECT_EQ(evaluation_count, 4);
}

TEST(ComposedSteps, LeavingDomainThrowsSafeRangeError) {
  const Problem problem{
      .bodies = {{.mass = 1}, {.position = {1, 0, 0}, .velocity = {1e100, 0, 0}, .mass = 1}}};

  EXPECT_THROW(compute_reference_steps(problem, Scheme::leapfrog, {.dt = 1}), SafeRangeError);
}

}  // namespace
}  // namespace plumbline::properties
