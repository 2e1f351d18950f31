// Checks the third-party tree code ECL-BH, on a GPU if there is one. In the simulator, those of its kernels
// whose threads wait for each other run with a single thread.
#include <algorithm>

#include "properties/execution/check_context.hpp"
#include "properties/suite/registry.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

using properties::CheckResult;
using properties::Verdict;

class EclBh : public testing::Test {
 protected:
  void SetUp() override {
    if (!read_third_party_source("cuda_barnes_hut.cu")) GTEST_SKIP() << requires_shared_directory;
    kernel_ = backends::open_kernel(
        backends::read_manifest(get_source_path("tests/backends/cuda/third_party_tree/kernel.toml")),
        {.environment = {{"PLUMBLINE_CACHE", get_test_cache_directory()}}});
  }

  CheckResult run_check(std::string_view check_name) {
    properties::KernelUnderTest kernel_under_test(*kernel_);
    properties::ReferenceCache references(1e8, {});
    const auto check = std::ranges::find(properties::list_checks(), check_name, &properties::Check::name);
    return properties::CheckContext::run_check(*check, kernel_under_test, references, {});
  }

 private:
  std::unique_ptr<backends::WorkerKernel> kernel_;
};

TEST_F(EclBh, TrapsOnTwoCoincidentBodies) {
  const CheckResult result = run_check("tree-exact");

  EXPECT_EQ(result.verdict, Verdict::fail);
  EXPECT_THAT(result.detail, testing::HasSubstr("two coincident bodies"));
  EXPECT_FALSE(result.failure->mismatch.has_value());
}

TEST_F(EclBh, ThetaOneHalfEqualsStandardThetaOneQuarter) {
  const CheckResult result = run_check("tree-opening");

  ASSERT_EQ(result.verdict, Verdict::pass) << result.detail;
  EXPECT_NEAR(result.measurements.at(0).value, 0.245, 0.006);
}

}  // namespace
}  // namespace plumbline::test
