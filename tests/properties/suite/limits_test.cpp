#include <gmock/gmock.h>

#include "properties/suite/suite.hpp"
#include "support/errors.hpp"
#include "tests/properties/checks/test_kernel_lookup.hpp"

namespace plumbline::properties {
namespace {

/// A correct kernel that throws `Error` above 50 bodies.
template <class Error>
SuiteResult run_limited_kernel(std::size_t n_max) {
  test::TestKernel test_kernel = test::look_up_test_kernel("plain-f64");
  test_kernel.contract.n_max = n_max;
  test_kernel.forces = [compute_forces = test_kernel.forces](const Problem& problem, Field& field) {
    if (problem.bodies.size() > 50) throw Error("too many threads");
    compute_forces(problem, field);
  };
  test::InProcessKernel kernel(test_kernel);
  return Suite({}).run_suite(kernel);
}

TEST(Limits, ApiLimitInsideContractFailsAndOffersNMax) {
  const SuiteResult result = run_limited_kernel<ApiLimitError>(200);

  ASSERT_EQ(result.verdict, Verdict::fail);
  EXPECT_THAT(result.find_diagnosed_failure()->failure->diagnosis->manifest_lines,
              testing::ElementsAre("n_max = 50"));
  EXPECT_EQ(run_limited_kernel<ApiLimitError>(50).verdict, Verdict::pass);
}

TEST(Limits, DeviceLimitAndMissingRaceDetectorOnlyLimitPass) {
  const SuiteResult result = run_limited_kernel<DeviceLimitError>(200);

  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_THAT(result.check_results,
              testing::Contains(testing::Field(&CheckResult::device_limit_count, testing::Gt(0))));
  EXPECT_THAT(result.check_results.front().limits, testing::ElementsAre("no race detector"));
}

}  // namespace
}  // namespace plumbline::properties
