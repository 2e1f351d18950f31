#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

// Each size limit reaches a second work group, and is small enough for a software renderer.
using ThirdPartyNaiveShader = ThirdPartyKernelTest<ThirdPartyDeviceKernel::glsl_direct, 130>;
using ThirdPartyTiledShader = ThirdPartyKernelTest<ThirdPartyDeviceKernel::glsl_shared, 300>;

TEST_F(ThirdPartyNaiveShader, PassesWithDeclaredRestrictions) { expect_check_passes(); }

TEST_F(ThirdPartyNaiveShader, FailsWithoutRepulsiveSignDeclaration) {
  edit_manifest("sign = \"repulsive\"", "");

  EXPECT_THAT(run_failing_check(), HasSubstr("sign = \"repulsive\""));
}

TEST_F(ThirdPartyNaiveShader, FailsWithoutZeroSofteningDeclaration) {
  edit_manifest("fixed_eps2 = 0", "");

  EXPECT_THAT(run_failing_check(), HasSubstr("eps"));
}

TEST_F(ThirdPartyNaiveShader, FailsIfMassIsDeclaredAsOutput) {
  edit_manifest("x y z _", "x y z m");

  EXPECT_THAT(run_failing_check(), HasSubstr("masses"));
}

TEST_F(ThirdPartyNaiveShader, SkipsLastBodiesWithOriginalGroupCount) {
  edit_manifest("threads = \"n\"", "groups = \"floor(n / 16)\"");

  EXPECT_THAT(run_failing_check(), HasSubstr("n_multiple = 16"));
}

TEST_F(ThirdPartyTiledShader, PassesWithBothBarriersAdded) { expect_check_passes(); }

TEST_F(ThirdPartyTiledShader, HasRaceWithoutEitherBarrier) {
  const std::string correct_source = kernel_text.source;
  for (const std::size_t barrier_index : {0, 1}) {
    kernel_text.source = replace_text(correct_source, "barrier();", "memoryBarrierShared();", barrier_index);

    EXPECT_THAT(run_failing_check(), HasSubstr("data race in shared memory"));
  }
}

}  // namespace
}  // namespace plumbline::test
