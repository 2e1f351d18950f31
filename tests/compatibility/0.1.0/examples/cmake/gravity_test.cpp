#include <plumbline/kernel.h>

#include <plumbline/core/initial_conditions.hpp>
#include <plumbline/matchers.hpp>

namespace {

std::vector<double> accelerations(const plumbline::Bodies& bodies, const plumbline::ForceLaw& law) {
  std::vector<double> position;
  std::vector<double> mass;
  for (const plumbline::Body& body : bodies) {
    position.insert(position.end(), {body.position.x, body.position.y, body.position.z});
    mass.push_back(body.mass);
  }
  std::vector<double> result(position.size());
  const plumbline_problem problem{bodies.size(), position.data(), mass.data(), law.g, law.eps2, 0};
  plumbline_field field{result.data(), nullptr, 0};
  plumbline_forces(&problem, &field);
  return result;
}

const plumbline::Contract contract{.precision = plumbline::Precision::f64};

TEST(Gravity, MatchesTheOracleOnAPlummerSphere) {
  plumbline::Random random(1);
  const plumbline::Bodies bodies = plumbline::plummer_sphere(1000, random);
  const plumbline::ForceLaw law{.g = 1, .eps2 = 1e-4};

  EXPECT_THAT(accelerations(bodies, law), plumbline::MatchesOracle(bodies, law, contract));
}

TEST(Gravity, PassesEveryCheck) {
  const auto kernel = [](const plumbline::Problem& problem) {
    return accelerations(problem.bodies, problem.law);
  };

  EXPECT_THAT(kernel, plumbline::PassesSuite(contract));
}

}  // namespace
