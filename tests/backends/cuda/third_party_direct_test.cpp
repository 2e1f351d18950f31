#include "properties/suite/suite.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"
#include "tests/third_party_kernels/cuda.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

template <ThirdPartyCudaKernel Id>
class ThirdPartyKernelTest : public testing::Test {
 protected:
  void SetUp() override {
    const std::optional<KernelText> text = load_third_party_kernel(Id);
    if (!text) GTEST_SKIP() << requires_shared_directory;
    kernel = *text;
  }

  /// Returns the verdict, followed for a failure by the diagnosis and the suggested manifest lines.
  std::string run_suite() const {
    const properties::SuiteResult result =
        properties::Suite({}).run_suite(*open_on_simulator(kernel.write_files(directory_.path())));
    std::string text(get_enum_name(result.verdict));
    if (const properties::CheckResult* failed_check = result.find_diagnosed_failure()) {
      const properties::Diagnosis& diagnosis = *failed_check->failure->diagnosis;
      text += ": " + fmt::to_string(diagnosis.fault) + ": " + diagnosis.message + " " + diagnosis.details;
      for (const std::string& line : diagnosis.manifest_lines) text += "\n" + line;
    }
    return text;
  }

  void remove_manifest_line(std::string_view line) {
    kernel.manifest = replace_text(kernel.manifest, line, "");
  }

  KernelText kernel;

 private:
  TemporaryDirectory directory_;
};

TEST_F(CudaExample, SuiteReportsRaceOnLargeNPath) {
  source = replace_text(source, "__syncthreads();", "if (n < 4000) __syncthreads();", 1);

  const properties::SuiteResult result = properties::Suite({}).run_suite(*open_example());

  ASSERT_NE(result.find_diagnosed_failure(), nullptr);
  EXPECT_THAT(result.find_diagnosed_failure()->failure->diagnosis->message, HasSubstr("race in advance"));
}

using ThirdPartyTiledKernel = ThirdPartyKernelTest<ThirdPartyCudaKernel::tiled_double>;
using ThirdPartyWarpKernel = ThirdPartyKernelTest<ThirdPartyCudaKernel::warp_mixed>;

TEST_F(ThirdPartyTiledKernel, PassesWithPowerOfTwoPadding) { EXPECT_EQ(run_suite(), "pass"); }

TEST_F(ThirdPartyTiledKernel, FailsWithOtherBlockCounts) {
  kernel.manifest = replace_text(kernel.manifest, "max(64, pow(2, ceil(log2(n))))", "64");

  EXPECT_THAT(run_suite(), StartsWith("fail: misread-sources"));
}

TEST_F(ThirdPartyWarpKernel, PassesWithDeclaredLimitsAndAddedBarriers) { EXPECT_EQ(run_suite(), "pass"); }

TEST_F(ThirdPartyWarpKernel, UndeclaredRepulsiveSignFails) {
  remove_manifest_line("sign = \"repulsive\"");

  EXPECT_THAT(run_suite(), AllOf(StartsWith("fail"), HasSubstr("sign = \"repulsive\"")));
}

TEST_F(ThirdPartyWarpKernel, UndeclaredFloatRsqrtFails) {
  remove_manifest_line("root_precision = \"f32\"");

  EXPECT_THAT(run_suite(), AllOf(StartsWith("fail: root"), HasSubstr("root_precision = \"f32\"")));
}

TEST_F(ThirdPartyWarpKernel, UndeclaredZeroSofteningFails) {
  remove_manifest_line("fixed_eps2 = 0");

  EXPECT_THAT(run_suite(), AllOf(StartsWith("fail: softening"), HasSubstr("fixed_eps2 = 0")));
}

TEST_F(ThirdPartyWarpKernel, ReadsOutOfBoundsWithoutPadding) {
  remove_manifest_line("pad = 128");

  const auto run_race_detector = [&] {
    const TemporaryDirectory directory;
    open_on_simulator(kernel.write_files(directory.path()))
        ->run_sanitizer(make_sphere_problem(127), 1, false);
  };

  EXPECT_THAT(run_race_detector, throws_kernel_fault(KernelFault::Kind::out_of_bounds, HasSubstr("read")));
}

TEST_F(ThirdPartyWarpKernel, HasRaceWithoutWarpBarriers) {
  for (int barrier = 0; barrier < 2; ++barrier)
    kernel.source = replace_text(kernel.source, "__syncwarp();", "");

  EXPECT_THAT(run_suite(), ContainsRegex("^fail.*race.*__syncwarp"));
}

}  // namespace
}  // namespace plumbline::test
