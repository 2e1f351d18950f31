#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "properties/execution/check_context.hpp"
#include "properties/suite/registry.hpp"
#include "tests/properties/checks/test_kernel_lookup.hpp"
#include "tests/test_kernels/kernel_builders.hpp"

namespace plumbline::properties {
namespace {

using test::look_up_test_kernel;
using testing::HasSubstr;

CheckResult run_named_check(std::string_view check_name, Kernel& kernel, const SuiteConfig& config = {}) {
  ReferenceCache reference_cache(1e9, {});
  KernelUnderTest adapter(kernel);
  const Check& check = *std::ranges::find(list_checks(), check_name, &Check::name);
  return CheckContext::run_check(check, adapter, reference_cache, config);
}

CheckResult run_named_check(std::string_view check_name, std::string_view kernel_name,
                            const SuiteConfig& config = {}) {
  test::InProcessKernel kernel(look_up_test_kernel(kernel_name));
  return run_named_check(check_name, kernel, config);
}

TEST(Checks, EachCheckDetectsItsTargetFault) {
  const std::map<std::string_view, std::string_view> faulty_kernel_by_check{
      {"dense", "expanded-square-f32"},
      {"root", "root-of-5-ulps-f32"},
      {"one-source", "far-cut-off"},
      {"edge-cases", "padding-at-origin"},
      {"independence", "law-cached"},
      {"steps", "euler-for-kick-drift"},
      {"census", "tail-of-one-beyond-500"},
      {"mixtures", "self-test-by-x"},
      {"determinism", "order-varies"},
      {"oracle", "G-twice"},
      {"potential", "potential-self-term"},
      {"permutation", "last-source"},
      {"translation", "expanded-square-f64"},
      {"rotation", "distance-without-z"},
      {"scaling", "inverse-distance"},
      {"superposition", "unit-masses"},
      {"massless-body", "tail-of-4"},
      {"net-force", "no-reaction"},
      {"golden-forces", "float-root"},
      {"momentum", "positions-in-place"},
      {"energy", "undeclared-damping"},
      {"time-reversal", "kick-drift-for-leapfrog"},
      {"free-runs", "field-reused-between-steps"},
      {"convergence", "kick-drift-for-leapfrog"},
      {"tree-exact", "full-leaf-drops-bodies"},
  };

  for (const auto& [check_name, kernel_name] : faulty_kernel_by_check) {
    EXPECT_EQ(run_named_check(check_name, kernel_name).verdict, Verdict::fail) << check_name;
  }
}

TEST(Checks, TreeTrajectoryFailsOnDeviationBeyondForceErrors) {
  test::TestKernel tree = look_up_test_kernel("textbook");
  tree.contract.scheme = Scheme::leapfrog;
  tree.steps = test::make_step_function(tree.contract.precision, tree.forces, test::take_kick_drift_step);
  test::InProcessKernel kernel(tree);

  EXPECT_EQ(run_named_check("tree-trajectory", kernel).verdict, Verdict::fail);
}

TEST(Checks, InspectionFailsOnSanitizerFaultAndSkipsWithoutSanitizer) {
  struct RacyKernel : test::InProcessKernel {
    using InProcessKernel::InProcessKernel;
    std::string run_sanitizer(const Problem&, double, bool) override {
      throw KernelFault(KernelFault::Kind::race, "a data race");
    }
  } kernel(look_up_test_kernel("plain-f64"));

  EXPECT_EQ(run_named_check("inspection", kernel).verdict, Verdict::fail);
  EXPECT_EQ(run_named_check("inspection", "plain-f64").verdict, Verdict::skip);
}

TEST(Checks, SnapshotWithUnsoftenedCoincidentBodiesIsRejected) {
  const SuiteConfig config{.snapshot = Problem{.bodies = {{.mass = 1}, {.mass = 1}}}};

  EXPECT_THROW(run_named_check("snapshot", "plain-f64", config), InputError);
}

TEST(Checks, MissingCapabilitySkipsWithReason) {
  const CheckResult result = run_named_check("massless-body", "force-over-mass-f32");

  EXPECT_EQ(result.verdict, Verdict::skip);
  EXPECT_THAT(result.detail, HasSubstr("excludes massless"));
}

TEST(Checks, RootMeasuresRsqrtUlps) {
  const CheckResult result = run_named_check("root", "root-8-ulps-declared-f32");

  const auto ulps = std::ranges::find(result.measurements, "root_ulps", &Measurement::name);
  EXPECT_NEAR(ulps->value, 7.5, 0.7);
}

TEST(Checks, FreeRunsReportUninformativeCheckpoints) {
  EXPECT_THAT(run_named_check("free-runs", "plain-f32").detail, HasSubstr("past the chaos horizon"));
}

}  // namespace
}  // namespace plumbline::properties
