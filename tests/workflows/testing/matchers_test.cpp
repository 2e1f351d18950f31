#include <array>
#include <plumbline/core/errors.hpp>
#include <plumbline/matchers.hpp>
#include <stdexcept>

namespace plumbline {
namespace {

using testing::HasSubstr;
using testing::Not;

const Bodies pair{{.mass = 1}, {.position = {2, 0, 0}, .mass = 4}};

template <class Value, class Matcher>
std::string explain_mismatch(const Value& value, const Matcher& matcher) {
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(testing::ExplainMatchResult(matcher, value, &listener));
  return listener.str();
}

TEST(MatchesOracle, AcceptsFlatArraysStructsAndNestedArrays) {
  struct Float4 {
    float x, y, z, w;
  };

  EXPECT_THAT((std::array{1.0, 0.0, 0.0, -0.25, 0.0, 0.0}), MatchesOracle(pair, {}, {}));
  EXPECT_THAT((std::vector<Float4>{{1, 0, 0, 9}, {-0.25, 0, 0, 9}}), MatchesOracle(pair, {}, {}));
  EXPECT_THAT((std::vector<std::array<double, 3>>{{1, 0, 0}, {-0.25, 0, 0}}), MatchesOracle(pair, {}, {}));
}

TEST(MatchesOracle, UsesToleranceAndConventionsOfContract) {
  const std::vector<Vec3> coarse{{1 + 1e-7, 0, 0}, {-0.25, 0, 0}};
  const std::vector<Vec3> forces{{1, 0, 0}, {-1, 0, 0}};

  EXPECT_THAT(coarse, MatchesOracle(pair, {}, {.precision = Precision::f32}));
  EXPECT_THAT(explain_mismatch(coarse, MatchesOracle(pair, {}, {})),
              HasSubstr("body 0, ax: expected 1, actual 1.0000001"));
  EXPECT_THAT(forces, MatchesOracle(pair, {}, {.returns = OutputQuantity::force}));
}

TEST(MatchesOracle, RejectsNanAndMissingBodies) {
  EXPECT_THAT((std::vector<Vec3>{{NAN, 0, 0}, {-0.25, 0, 0}}), Not(MatchesOracle(pair, {}, {})));
  EXPECT_THAT((std::vector<Vec3>{{1, 0, 0}}), Not(MatchesOracle(pair, {}, {})));
  EXPECT_THAT((std::array{1.0, 0.0, 0.0, -0.25, 0.0}), Not(MatchesOracle(pair, {}, {})));
}

TEST(MatchesOracle, RejectsUninformativeBound) {
  const std::vector<Vec3> zeros(2);

  EXPECT_THAT(
      explain_mismatch(zeros, MatchesOracle(pair, {}, {.precision = Precision::f32, .rsqrt_ulps = 2e6})),
      HasSubstr("uninformative"));
}

TEST(MatchesOracle, RejectsLooseBoundIfMedianAccelerationIsZero) {
  const Bodies bodies{{.mass = 1}, {.mass = 1}, {.position = {2, 0, 0}}};
  const std::vector<Vec3> field{{}, {}, {-0.2, 0, 0}};
  const Contract loose_contract{.precision = Precision::f32, .rsqrt_ulps = 1e6};

  EXPECT_THAT(explain_mismatch(field, MatchesOracle(bodies, {.eps2 = 1}, loose_contract)),
              HasSubstr("uninformative"));
  EXPECT_THAT(std::vector<Vec3>(1), MatchesOracle({{.mass = 1}}, {}, {}));
}

TEST(PassesSuite, RejectsContractThatAllowsNoPair) {
  const auto return_zeros = [](const Problem& problem) { return std::vector<Vec3>(problem.bodies.size()); };

  EXPECT_THAT(explain_mismatch(return_zeros, PassesSuite({.n_max = 1})), HasSubstr("UNINFORMATIVE"));
}

TEST(PassesSuite, DiagnosesFaultyLambda) {
  const auto compute_without_g = [](const Problem& problem) {
    std::vector<Vec3> field(problem.bodies.size());
    for (std::size_t i = 0; i < field.size(); ++i) {
      for (std::size_t j = 0; j < field.size(); ++j) {
        const Vec3 d = problem.bodies[j].position - problem.bodies[i].position;
        const double r2 = dot(d, d) + problem.law.eps2;
        if (i != j) field[i] += problem.bodies[j].mass / (r2 * std::sqrt(r2)) * d;
      }
    }
    return field;
  };

  EXPECT_THAT(explain_mismatch(compute_without_g, PassesSuite({.n_max = 40})), HasSubstr("fixed_G = 1"));
  EXPECT_THAT(compute_without_g, PassesSuite({.n_max = 40, .fixed_g = 1}));
}

TEST(PassesSuite, FailsIfFunctionThrowsOrReturnsTooFewValues) {
  const auto throw_error = [](const Problem&) -> Field { throw std::runtime_error("no memory"); };
  const auto return_empty_field = [](const Problem&) { return Field{}; };

  EXPECT_THAT(explain_mismatch(throw_error, PassesSuite({})), HasSubstr("the function threw: no memory"));
  EXPECT_THAT(explain_mismatch(return_empty_field, PassesSuite({})), HasSubstr("returned 0 accelerations"));
  EXPECT_THROW(run_suite(return_empty_field, {.rsqrt_ulps = -1}), InputError);
}

}  // namespace
}  // namespace plumbline
