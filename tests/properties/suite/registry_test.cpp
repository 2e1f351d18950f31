#include "properties/suite/registry.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/test_kernels/test_kernel.hpp"

namespace plumbline::properties {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

std::vector<std::string_view> select_check_names(const Contract& contract, const SuiteConfig& config = {}) {
  test::InProcessKernel kernel({.name = "never-called", .contract = contract});
  std::vector<std::string_view> names;
  for (const Check& check : select_checks(KernelUnderTest(kernel), config)) names.push_back(check.name);
  return names;
}

TEST(CheckRegistry, DirectSumOmitsTreeChecksButListsSkippedChecks) {
  EXPECT_THAT(select_check_names({}),
              AllOf(Contains("dense"), Contains("determinism"), Not(Contains(testing::StartsWith("tree-")))));
}

TEST(CheckRegistry, FixedThetaOmitsDirectSumChecks) {
  EXPECT_THAT(select_check_names({.method = Method::tree, .theta = 0.5, .fixed_theta = true}),
              AllOf(Contains("tree-opening"), Not(Contains("tree-exact")), Not(Contains("potential"))));
}

TEST(CheckRegistry, SnapshotCheckRequiresSnapshot) {
  EXPECT_THAT(select_check_names({}), Not(Contains("snapshot")));
  EXPECT_THAT(select_check_names({}, {.snapshot = Problem{}}), Contains("snapshot"));
}

TEST(CheckRegistry, UnseededChecksCanBeOmitted) {
  EXPECT_THAT(select_check_names({}, {.omit_unseeded_checks = true}),
              AllOf(Contains("dense"), Not(Contains("census"))));
}

TEST(CheckRegistry, EveryCheckIsDocumented) {
  const std::string page = read_file(test::get_source_path("docs/checks.md"), /*max_bytes=*/1U << 20U);

  for (const Check& check : list_checks()) {
    EXPECT_TRUE(page.contains("\n| `" + std::string(check.name) + "` |")) << check.name;
  }
}

}  // namespace
}  // namespace plumbline::properties
