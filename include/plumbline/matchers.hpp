#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <type_traits>
#include <vector>

#include "plumbline/testing.hpp"

// GoogleMock matchers. Link Plumbline::testing and GTest::gmock.
namespace plumbline {
namespace detail {

/// Converts a range of numbers (x, y, z of each body), of structs with members x, y and z, or of arrays.
template <class Range>
std::vector<Vec3> to_vectors(const Range& range) {
  std::vector<Vec3> vectors;
  std::size_t component_count = 0;
  for (const auto& item : range) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(item)>>) {
      if (component_count % 3 == 0) vectors.push_back({NAN, NAN, NAN});
      vectors.back()[component_count++ % 3] = item;
    } else if constexpr (requires { +item.x; }) {
      vectors.push_back({item.x, item.y, item.z});
    } else {
      vectors.push_back({item[0], item[1], item[2]});
    }
  }
  return vectors;
}

template <class Validator>
struct ValidationMatcher {
  using is_gtest_matcher = void;

  template <class Value>
  bool MatchAndExplain(const Value& value, std::ostream* explanation) const {
    const ValidationResult result = validate(value);
    if (explanation != nullptr) *explanation << "\n" << result.report;
    return result.passed;
  }
  void DescribeTo(std::ostream* stream) const { *stream << description; }
  void DescribeNegationTo(std::ostream* stream) const { *stream << "never " << description; }

  const char* description;
  Validator validate;
};

template <class Validator>
ValidationMatcher<Validator> make_matcher(const char* description, Validator validate) {
  return {description, std::move(validate)};
}

}  // namespace detail

/// EXPECT_THAT(accelerations, MatchesOracle(bodies, law, contract));
inline auto MatchesOracle(const Bodies& bodies, const ForceLaw& law, const Contract& contract) {
  return detail::make_matcher(
      "matches the oracle within the contract's bound", [=](const auto& accelerations) {
        return judge_accelerations(detail::to_vectors(accelerations), bodies, law, contract);
      });
}

/// EXPECT_THAT(function, PassesSuite(contract)); the function takes a Problem and returns a Field, or
/// accelerations in any form that MatchesOracle accepts.
// NOLINTNEXTLINE(readability-identifier-naming): GoogleMock's matchers are CamelCase.
inline auto PassesSuite(const Contract& contract, const SuiteOptions& options = {}) {
  return detail::make_matcher("passes Plumbline's checks", [=](const auto& function) {
    const auto compute_forces = [&](const Problem& problem) {
      if constexpr (std::is_same_v<decltype(function(problem)), Field>) {
        return function(problem);
      } else {
        return Field{detail::to_vectors(function(problem)), {}, {}};
      }
    };
    return run_suite(compute_forces, contract, options);
  });
}

}  // namespace plumbline
