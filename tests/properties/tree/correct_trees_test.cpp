// tests/properties/suite/matrix_test.cpp tests the faulty trees.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "model/initial_conditions.hpp"
#include "properties/suite/suite.hpp"
#include "tests/test_kernels/trees/trees.hpp"

namespace plumbline::test {
namespace {

/// Returns NaN if no check has the measurement.
double find_measurement(const properties::SuiteResult& result, std::string_view name) {
  for (const properties::CheckResult& check_result : result.check_results) {
    const auto match = std::ranges::find(check_result.measurements, name, &properties::Measurement::name);
    if (match != check_result.measurements.end()) return match->value;
  }
  return NAN;
}

class CorrectTree : public testing::TestWithParam<TestKernel> {};

TEST_P(CorrectTree, PassesWithMeasuredOrderAndTheta) {
  const TestKernel& tree = GetParam();
  InProcessKernel kernel(tree);

  const properties::SuiteResult result = properties::Suite({}).run_suite(kernel);

  const properties::CheckResult* failed_check = result.find_diagnosed_failure();
  ASSERT_EQ(result.verdict, properties::Verdict::pass)
      << (failed_check ? failed_check->check + " " + failed_check->detail : "");
  EXPECT_EQ(find_measurement(result, "multipole_order"),
            tree.contract.order == MultipoleOrder::monopole ? 0 : 2);
  EXPECT_GT(find_measurement(result, "plummer_median_error"), 0);
  // The offset criterion adds the distance between a cell's geometric center and its center of mass, which is
  // at most half the diagonal.
  const double expected_angle =
      1 / (1 / tree.contract.theta + (tree.name == "offset" ? std::sqrt(3) / 2 : 0));
  EXPECT_GT(find_measurement(result, "effective_theta"),
            tree.contract.median_error ? 0 : 0.8 * expected_angle);
}

INSTANTIATE_TEST_SUITE_P(Trees, CorrectTree, testing::ValuesIn(list_correct_trees()),
                         testing::PrintToStringParamName());

TEST(TreeAccuracy, MeasuresSnapshotWithoutExactMode) {
  const std::vector<TestKernel> trees = list_correct_trees();
  InProcessKernel kernel(*std::ranges::find(trees, "fixed-constants", &TestKernel::name));
  Random random(1);
  const Problem snapshot{plummer_sphere(512, random), {.eps2 = *kernel.get_info().contract.fixed_eps2}};

  const auto result = properties::Suite({.snapshot = snapshot}).run_suite(kernel);

  EXPECT_EQ(result.verdict, properties::Verdict::pass);
  EXPECT_GT(find_measurement(result, "snapshot_p99_error"), 1e-4);
}

}  // namespace
}  // namespace plumbline::test
