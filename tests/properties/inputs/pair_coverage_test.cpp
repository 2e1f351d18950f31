#include "properties/inputs/pair_coverage.hpp"

#include <gtest/gtest.h>

#include "properties/inputs/domain.hpp"

namespace plumbline::properties {
namespace {

std::size_t count_certified_f32_targets(const PairCoverageConfig& config) {
  constexpr Contract contract{.precision = Precision::f32};
  const Problem problem = *Domain(contract).adapt_problem(make_pair_coverage_problem(config, contract));
  return count_certified_targets(problem, config.source_count, compute_expected_values(problem, contract));
}

TEST(PairCoverage, CertifiesEveryTargetOnlyBelowSourceLimit) {
  EXPECT_EQ(count_certified_f32_targets({.body_count = 4096, .source_count = 1024}), 4096);
  EXPECT_LT(count_certified_f32_targets({.body_count = 4096, .source_count = 2048}), 4096);
}

}  // namespace
}  // namespace plumbline::properties
