#include "properties/suite/suite.hpp"

#include <gmock/gmock.h>

#include "tests/properties/checks/test_kernel_lookup.hpp"
#include "tests/test_kernels/kernel_builders.hpp"

namespace plumbline::properties {
namespace {

using test::look_up_test_kernel;

Diagnosis diagnose_test_kernel(const test::TestKernel& test_kernel, const SuiteConfig& config = {}) {
  test::InProcessKernel kernel(test_kernel);
  return *Suite(config).run_suite(kernel).find_diagnosed_failure()->failure->diagnosis;
}

TEST(Suite, ListsEveryMissingManifestLineOfCorrectKernel) {
  test::TestKernel test_kernel = look_up_test_kernel("whole-tiles-and-self-term");
  test_kernel.contract = {.precision = Precision::f32, .potential = true};

  EXPECT_THAT(diagnose_test_kernel(test_kernel).manifest_lines,
              testing::ElementsAre("n_multiple = 64", "needs_softening = true", "self_potential = true"));
}

TEST(Suite, ListsNoManifestLinesIfKernelWouldStillFail) {
  test::TestKernel test_kernel = look_up_test_kernel("next-neighbour");
  test_kernel.contract.sign = ForceSign::repulsive;

  EXPECT_THAT(diagnose_test_kernel(test_kernel).manifest_lines, testing::IsEmpty());
}

TEST(Suite, ReportsSmallestCaseOfSkippedRemainder) {
  EXPECT_EQ(diagnose_test_kernel(look_up_test_kernel("tail-of-256")).details,
            "N = 257; body 0 is missing source 256");
}

TEST(Suite, KeepGoingDoesNotChangeDiagnosis) {
  test::TestKernel test_kernel = look_up_test_kernel("law-cached");
  test_kernel.contract.n_max = 300;

  EXPECT_EQ(fmt::to_string(diagnose_test_kernel(test_kernel, {.keep_going = true}).fault), "stale-state");
}

TEST(Suite, ZeroForceOnMasslessTargetsIsNotDiagnosedAsMissingSources) {
  test::TestKernel test_kernel = look_up_test_kernel("plain-f64");
  test_kernel.forces = test::make_modified_direct_sum<double>(
      [](auto& pair) { pair.m = std::sqrt(pair.m * pair.get_target_mass()); });

  EXPECT_EQ(fmt::to_string(diagnose_test_kernel(test_kernel).fault), "unknown");
}

TEST(Suite, ReportsUnknownFaultIfNoHypothesisMatches) {
  test::TestKernel test_kernel = look_up_test_kernel("plain-f64");
  test_kernel.forces = [compute_correct_forces = test_kernel.forces](const Problem& problem, Field& field) {
    compute_correct_forces(problem, field);
    for (Vec3& a : field.acceleration) a = {a.x + a.y, a.y + a.z, a.z + a.x};
  };

  EXPECT_EQ(fmt::to_string(diagnose_test_kernel(test_kernel).fault), "unknown");
}

}  // namespace
}  // namespace plumbline::properties
