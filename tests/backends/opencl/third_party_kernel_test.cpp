#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

// The size limit exceeds two work groups, and is small enough for a CPU device.
using ThirdPartyOpenClKernel = ThirdPartyKernelTest<ThirdPartyDeviceKernel::opencl_v4v2, 130>;

TEST_F(ThirdPartyOpenClKernel, PassesWithDeclaredRestrictions) { expect_check_passes(); }

TEST_F(ThirdPartyOpenClKernel, DropsLastSourcesWithoutPadding) {
  edit_manifest("\"padded\", \"eps2\"", "\"n\", \"eps2\"");

  EXPECT_THAT(run_failing_check(), HasSubstr("n_multiple = 4"));
}

TEST_F(ThirdPartyOpenClKernel, FailsWithoutSelfPotentialDeclaration) {
  edit_manifest("self_potential = true", "");

  EXPECT_THAT(run_failing_check(), HasSubstr("self_potential = true"));
}

TEST_F(ThirdPartyOpenClKernel, ReturnsNanWithoutSoftening) {
  edit_manifest("needs_softening = true\nself_potential = true", "fixed_eps2 = 0");

  EXPECT_THAT(run_failing_check(), HasSubstr("nan"));
}

}  // namespace
}  // namespace plumbline::test
