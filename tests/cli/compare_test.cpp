#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Compare = ProjectTest;

TEST_F(Compare, IdenticalKernelsShowNoChange) {
  write_kernel("k.toml");

  const auto result = run({"compare", "k.toml", "k.toml", "--max-slowdown", "50%"});

  EXPECT_THAT(result, AllOf(exits_with(0, "accuracy: no change"), exits_with(0, "99% confidence interval")));
}

TEST_F(Compare, ReportsAccuracyLossAndFailsOnSlowdown) {
  write_kernel("old.toml", {.contract = "rsqrt_ulps = 8"});
  write_kernel("new.toml", {.defines = "'ROOT_ULPS=3', 'REPEATS=6'", .contract = "rsqrt_ulps = 8"});

  const auto result = run({"compare", "old.toml", "new.toml", "--max-slowdown", "1.1", "--max-error-growth",
                           "1000", "--markdown", "c.md"});

  EXPECT_THAT(result, AllOf(exits_with(1, "times larger"), exits_with(1, "times slower")));
  EXPECT_THAT(directory.read("c.md"), HasSubstr("times slower"));
}

TEST_F(Compare, FailsOnAccuracyLossWithinContract) {
  write_kernel("old.toml", {.contract = "rsqrt_ulps = 8", .n_max = 16});
  write_kernel("new.toml", {.defines = "'ROOT_ULPS=3'", .contract = "rsqrt_ulps = 8", .n_max = 16});

  EXPECT_THAT(run({"compare", "old.toml", "new.toml"}), exits_with(1, "accuracy: FAIL  errors are up to"));
  EXPECT_THAT(run({"compare", "old.toml", "new.toml", "--max-error-growth", "1000"}),
              exits_with(0, "times larger"));
  EXPECT_THAT(run({"compare", "new.toml", "old.toml"}), exits_with(0, "times smaller"));
  EXPECT_THAT(run({"compare", "old.toml", "new.toml", "--max-error-growth", "1"}),
              exits_with(2, "expected a value > 1"));
}

TEST_F(Compare, RejectsAmbiguousSlowdownLimit) {
  EXPECT_THAT(run({"compare", "a", "b", "--max-slowdown", "0.1"}), exits_with(2, "as in 10%"));
}

}  // namespace
}  // namespace plumbline::test
