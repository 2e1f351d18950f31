#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;

class UserData : public ProjectTest {
 protected:
  UserData() {
    directory.write("cgs.csv", "# G = 6.674e-8\nm,x,y,z\n1.989e33,0,0,0\n5.972e27,1.496e13,0,0\n");
    directory.write(
        "si.csv",
        "# G = 6.674e-11\nm,x,y,z,vx,vy,vz\n1.989e30,0,0,0,0,0,0\n5.972e24,1.496e11,0,0,0,29780,0\n");
    write_float_kernel("correct.toml");
    write_float_kernel("cube.toml", "m / (r2 * sqrtf(r2))");
    write_float_kernel("sixth.toml", "m / sqrtf(r2 * r2 * r2)");
  }

  void write_golden_file(const std::string& step_count) const {
    ASSERT_EQ(run({"golden", "regen", "si.csv", "--dt", "86400", "--steps", step_count, "--out", "golden"})
                  .exit_status,
              0);
  }
};

TEST_F(UserData, OverflowInUnitsOfSnapshotFailsAndReplays) {
  const auto result = run({"check", "cube.toml", "--snapshot", "cgs.csv"});

  EXPECT_THAT(result, exits_with(1, "overflows or underflows"));
  EXPECT_THAT(run({"replay", find_replay_path(result)}), exits_with(1, "overflows or underflows"));
  EXPECT_THAT(run({"check", "sixth.toml", "--snapshot", "si.csv"}), exits_with(1, "overflows or underflows"));
  EXPECT_THAT(run({"check", "cube.toml", "--snapshot", "si.csv"}), exits_with(0, "mine: PASS"));
  EXPECT_THAT(run({"check", "correct.toml", "--snapshot", "cgs.csv"}), exits_with(0, "mine: PASS"));
}

TEST_F(UserData, FailureOfTreeOnSnapshotReplays) {
  const std::string contract = "n_max = 8\nmethod = 'tree'\ntheta = 0.5\nfixed_theta = true";
  write_float_kernel("tree.toml", "", contract);
  write_float_kernel("cube-tree.toml", "m / (r2 * sqrtf(r2))", contract);

  const auto result = run({"check", "cube-tree.toml", "--snapshot", "cgs.csv"});

  EXPECT_THAT(result, exits_with(1, "most accelerations of the snapshot are wrong"));
  EXPECT_THAT(run({"replay", find_replay_path(result)}), exits_with(1, "most accelerations of the snapshot"));
  EXPECT_THAT(run({"replay", find_replay_path(result), "--kernel", "tree.toml"}),
              exits_with(0, "passes now"));
}

TEST_F(UserData, GoldenFileRunsInItsOwnUnits) {
  write_golden_file("100");

  const auto result = run({"check", "correct.toml", "--golden", "golden"});

  EXPECT_THAT(result, exits_with(0, "mine: PASS"));
  EXPECT_THAT(result.standard_output, testing::Not(testing::HasSubstr("si.golden")));
  EXPECT_THAT(run({"check", "sixth.toml", "--golden", "golden"}), exits_with(1, "overflows or underflows"));
}

TEST_F(UserData, TruncatedGoldenTrajectoryLimitsPass) {
  write_golden_file("2000");

  EXPECT_THAT(
      run({"check", "correct.toml", "--golden", "golden"}),
      AllOf(exits_with(0, "the trajectory of si.golden was compared for"), exits_with(0, "of 2000 steps")));
}

TEST_F(UserData, InputOutsideContractExitsWith77) {
  write_golden_file("10");
  write_kernel("fixed.toml", {.contract = "fixed_G = 1", .n_max = 8});
  directory.write("binary.csv", "m,x,y,z\n1,100,0,0\n1,100.000001,0,0\n1,0,1,0\n");

  EXPECT_THAT(run({"check", "correct.toml", "--snapshot", "binary.csv"}),
              exits_with(77, "mine: SKIP  the snapshot was not checked: two bodies coincide in f32"));
  EXPECT_THAT(run({"check", "fixed.toml", "--snapshot", "si.csv"}), exits_with(77, "fixed_G = 1"));
  EXPECT_THAT(run({"check", "fixed.toml", "--golden", "golden"}),
              exits_with(77, "si.golden was not checked"));
  EXPECT_THAT(run({"check", "fixed.toml", "sixth.toml", "--golden", "golden"}), exits_with(1, "1 failed"));
}

TEST_F(UserData, SkippedNamedKernelExitsWith77) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"check", "correct.toml", "k.toml"}, {{"TEST_UNAVAILABLE", "no card"}}),
              exits_with(77, "1 passed, 1 skipped"));
}

}  // namespace
}  // namespace plumbline::test
