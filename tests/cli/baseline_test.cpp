#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::HasSubstr;

class Baseline : public ProjectTest {
 protected:
  ProcessResult check_against_baseline(const char* manifest = "k.toml") const {
    return run({"check", manifest, "--baseline", "baseline.toml"});
  }
  ProcessResult update_baseline(const char* manifest = "k.toml") const {
    return run({"check", manifest, "--baseline", "baseline.toml", "--update-baseline"});
  }
};

TEST_F(Baseline, DetectsRegressionsAndAcceptsUpdate) {
  write_kernel("k.toml", {.contract = "rsqrt_ulps = 8"});
  EXPECT_THAT(update_baseline(), exits_with(0, "new entry"));

  write_kernel("k.toml", {.defines = "'BACKWARDS'", .contract = "rsqrt_ulps = 8"});
  EXPECT_THAT(check_against_baseline(), exits_with(0, "baseline: errors are at most"));

  write_kernel("k.toml", {.defines = "'ROOT_ULPS=3'", .contract = "rsqrt_ulps = 8"});
  EXPECT_THAT(run({"check", "k.toml"}), exits_with(0, "PASS"));
  EXPECT_THAT(check_against_baseline(), exits_with(1, "mine: FAIL  accuracy has worsened"));

  write_kernel("k.toml", {.contract = "rsqrt_ulps = 16"});
  EXPECT_THAT(check_against_baseline(),
              exits_with(1, "mine: FAIL  the contract was loosened: rsqrt_ulps from 8 to 16"));

  EXPECT_THAT(update_baseline(), exits_with(0, "baseline updated: the contract was loosened"));
  EXPECT_THAT(check_against_baseline(), exits_with(0, "PASS"));
}

TEST_F(Baseline, DoesNotRecordFailingKernel) {
  write_kernel("k.toml");
  update_baseline();
  const std::string recorded = directory.read("baseline.toml");
  write_kernel("k.toml", {.defines = "'TILE=16'"});

  EXPECT_THAT(update_baseline(), exits_with(1, "not recorded"));
  EXPECT_EQ(directory.read("baseline.toml"), recorded);
}

TEST_F(Baseline, RenamedOrSkippedKernelFails) {
  write_kernel("k.toml");
  write_kernel("renamed.toml", {.name = "other"});
  update_baseline();

  EXPECT_THAT(check_against_baseline("renamed.toml"), exits_with(1, "no entry"));
  EXPECT_THAT(run({"check", "k.toml", "--baseline", "baseline.toml"}, {{"TEST_UNAVAILABLE", "no card"}}),
              exits_with(1, "used to pass and is now skipped"));
}

TEST_F(Baseline, UpdateDoesNotOverwriteOtherFormat) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"check", "k.toml", "--baseline", "k.toml", "--update-baseline"}),
              exits_with(2, "plumbline-baseline"));
  EXPECT_THAT(directory.read("k.toml"), HasSubstr("kind = 'plugin'"));
}

TEST_F(Baseline, NondeterministicKernelPassesTwentyRuns) {
  write_kernel("claim.toml", {.defines = "'SHUFFLED'", .contract = "deterministic = true"});
  ASSERT_THAT(run({"check", "claim.toml"}), exits_with(1, "determinis"));
  write_kernel("k.toml", {.defines = "'SHUFFLED'"});
  ASSERT_THAT(update_baseline(), exits_with(0, "new entry"));

  for (int index = 0; index < 20; ++index)
    EXPECT_THAT(check_against_baseline(), exits_with(0, "baseline: errors are at most"));
}

}  // namespace
}  // namespace plumbline::test
