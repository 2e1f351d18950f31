#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

using Check = ProjectTest;

TEST_F(Check, PassReportsSeedRestrictionsAndSkippedChecks) {
  write_kernel("k.toml");

  const auto result = run({"check", "k.toml", "--seed", "18446744073709551615", "--json", "r.json"});

  EXPECT_THAT(result, exits_with(0, "mine: PASS  worst error"));
  EXPECT_THAT(result.standard_output,
              AllOf(HasSubstr("seed 18446744073709551615"), HasSubstr("narrowed: n_max = 96"),
                    ContainsRegex("skipped: [^\n]*potential")));
  EXPECT_THAT(directory.read("r.json"),
              AllOf(HasSubstr("\"simulated\": false"), HasSubstr("\"verdict\": \"pass\"")));
}

TEST_F(Check, ReplayFailsUntilKernelIsFixed) {
  write_kernel("k.toml", {.defines = "'TILE=16'"});

  const auto result = run({"check", "k.toml"});

  const std::vector<std::string> replay{"replay", find_replay_path(result)};
  EXPECT_THAT(result, exits_with(1, "replay: plumbline replay plumbline-failures/mine-"));
  EXPECT_THAT(result.standard_output,
              ContainsRegex("mine: FAIL  .*body [0-9]+, a[xyz]: expected .*, actual .*, bound "));
  EXPECT_THAT(run(replay), exits_with(1, "mine: FAIL"));
  EXPECT_THAT(run({"replay", replay[1], "--json", replay[1]}), exits_with(2, "a report would be written to"));
  write_kernel("k.toml");
  EXPECT_THAT(run(replay), exits_with(0, "the kernel has changed since the recording"));
}

TEST_F(Check, ReplayFileIsRelocatableWithOrWithoutProject) {
  write_kernel("k.toml", {.defines = "'TILE=16'"});
  const std::string replay_path = find_replay_path(run({"check", "k.toml"}));
  const TemporaryDirectory other_directory;

  const auto moved_replay = other_directory.write("alone/it.toml", directory.read(replay_path));
  EXPECT_THAT(run_plumbline({"replay", moved_replay}), exits_with(1, "mine: FAIL"));
  std::filesystem::rename(directory.path(), other_directory.path() / "é moved");
  EXPECT_THAT(run_plumbline({"replay", other_directory.path() / "é moved" / replay_path}),
              exits_with(1, "mine: FAIL"));
}

TEST_F(Check, ReportsFailureIfReplayFileCannotBeWritten) {
  write_kernel("k.toml", {.defines = "'TILE=16'"});

  EXPECT_THAT(run({"check", "k.toml", "--failures", "k.toml"}),
              exits_with(1, "no replay file: cannot write"));
}

TEST_F(Check, SimulatedPassIsLabeledAndFailsRequireGpu) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"check", "k.toml"}, {{"TEST_SIMULATED", "1"}}), exits_with(0, "PASS (simulated)"));
  EXPECT_THAT(run({"check", "k.toml", "--require", "gpu"}, {{"TEST_SIMULATED", "1"}}),
              exits_with(1, "a GPU is required, but the device is a simulator"));
  EXPECT_THAT(run({"check", "k.toml"}, {{"PLUMBLINE_REQUIRE", "gpu"}}), exits_with(1, "a GPU is required"));
}

TEST_F(Check, UsesGpuAllocatedByCtest) {
  write_kernel("k.toml");

  const auto result =
      run({"check", "k.toml", "--require", "gpu"}, {{"TEST_GPU", "1"},
                                                    {"CUDA_VISIBLE_DEVICES", "left,right"},
                                                    {"CTEST_RESOURCE_GROUP_0_GPUS", "id:1,slots:1"}});

  EXPECT_THAT(result, exits_with(0, " on right\n"));
}

TEST_F(Check, UnavailableKernelExitsWith77) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"check", "k.toml"}, {{"TEST_UNAVAILABLE", "no card"}}),
              exits_with(77, "mine: SKIP  no card"));
  EXPECT_THAT(run({"check", "k.toml", "--require", "gpu"}, {{"TEST_UNAVAILABLE", "no card"}}),
              exits_with(1, "no card"));
}

TEST_F(Check, CompileErrorExitsWith2AndOtherKernelsRun) {
  write_kernel("broken.toml", {.defines = "'TILE=}'", .name = "broken"});
  write_kernel("k.toml");

  const auto result = run({"check", "broken.toml", "k.toml", "--junit", "r.xml"});

  EXPECT_THAT(result, AllOf(exits_with(2, "kernel.c:"), exits_with(2, "mine: PASS")));
  EXPECT_THAT(directory.read("r.xml"), HasSubstr("errors=\"1\""));
}

TEST_F(Check, ConcurrentKernelsAreIndependent) {
  write_kernel("k.toml", {.n_max = 40});
  std::vector<std::string> arguments(7, "k.toml");
  arguments.front() = "check";

  EXPECT_THAT(run(arguments), exits_with(0, "6 passed"));
}

TEST_F(Check, ReportDoesNotOverwriteInput) {
  write_kernel("k.toml");
  directory.write("s.csv", "m,x,y,z\n1,0,0,0\n");
  const auto is_rejected = exits_with(2, "a report would be written to");

  EXPECT_THAT(run({"check", "k.toml", "--snapshot", "s.csv", "--json", "./s.csv"}), is_rejected);
  EXPECT_THAT(run({"check", "k.toml", "--baseline", "b", "--update-baseline", "--html", "b"}), is_rejected);
  EXPECT_THAT(run({"compare", "k.toml", "k.toml", "--junit", "kernel.c"}), is_rejected);
  EXPECT_THAT(run({"bench", "k.toml", "--json", "kernel.c"}), is_rejected);
  EXPECT_THAT(run({"check", "k.toml", "--json", "r", "--junit", "./r"}), is_rejected);
  directory.write("pass.cl", "");
  directory.write("cl.toml",
                  "name = 'cl'\nkind = 'opencl'\ncontract.precision = 'f32'\n[[pass]]\nsource = 'pass.cl'");
  EXPECT_THAT(run({"check", "cl.toml", "--json", "pass.cl"}), is_rejected);
}

TEST_F(Check, ReplayFileDoesNotOverwriteOtherKindOfFile) {
  write_kernel("mine.toml", {.defines = "'TILE=16'"});
  const std::string replay_path = find_replay_path(run({"check", "mine.toml", "--failures", "."}));
  directory.write(replay_path, "notes");

  EXPECT_THAT(run({"check", "mine.toml", "--failures", "."}), exits_with(1, "is not a replay file"));
  EXPECT_EQ(directory.read(replay_path), "notes");
  EXPECT_THAT(directory.read("mine.toml"), HasSubstr("kind = 'plugin'"));
}

TEST_F(Check, ReplayCommandSurvivesOtherFailuresOfSameName) {
  write_float_kernel("a.toml", "1.05F * m / r2 / sqrtf(r2)");
  write_float_kernel("b.toml", "0 * m * r2");

  const std::string first_path = find_replay_path(run({"check", "a.toml"}));
  const std::string second_path = find_replay_path(run({"check", "b.toml"}));
  const std::string other_seed_path = find_replay_path(run({"check", "a.toml", "--seed", "2"}));
  write_float_kernel("b.toml");

  EXPECT_THAT(run({"replay", first_path}), AllOf(exits_with(1, "1.05 times"), exits_with(1, "seed 1")));
  EXPECT_THAT(run({"replay", other_seed_path}), exits_with(1, "seed 2"));
  EXPECT_THAT(run({"replay", second_path}), exits_with(0, "passes now"));
}

TEST_F(Check, ListOptionEndsAtKernelArgument) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"bench", "--n", "16", "2e1", "k.toml", "--seconds", "0"}), exits_with(0, "N = 20 "));
  EXPECT_THAT(run({"check", "--golden", "gone", "no-kernel"}), exits_with(2, "'no-kernel' is neither"));
}

TEST_F(Check, SnapshotHeadingGivesOriginOfConstants) {
  write_kernel("k.toml");
  directory.write("s.csv", "m,x,y,z\n1,0,0,0\n4,2,0,0\n");

  EXPECT_THAT(run({"check", "k.toml", "--snapshot", "s.csv", "--eps", "0.5"}),
              exits_with(0, "N = 2, G = 1 (by default), eps = 0.5 (from --eps)"));
}

TEST_F(Check, UsageErrorNamesCause) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"chekc", "k.toml"}), exits_with(2, "'chekc'"));
  EXPECT_THAT(run({"check", "no-such-kernel"}), exits_with(2, "no-such-kernel"));
  EXPECT_THAT(run({"check", "k.toml", "--seed", "1.5"}), exits_with(2, "--seed = '1.5'"));
  EXPECT_THAT(run({"check", "k.toml", "--eps", "1"}), exits_with(2, "require --snapshot"));
  EXPECT_THAT(run({"check", "k.toml", "--update-baseline"}), exits_with(2, "require --baseline"));
  EXPECT_THAT(run({"check", "k.toml", "--baseline", "b.toml"}),
              exits_with(2, "baseline 'b.toml' does not exist"));
  EXPECT_THAT(run({"bench", "k.toml", "--n", "-5"}), exits_with(2, "-5 is negative"));
  EXPECT_THAT(run({"compare", "a", "b", "--n", "1"}), exits_with(2, "--n = 1; expected a value from 2"));
  EXPECT_THAT(run({"check", "k.toml", "--json", "kernel.c/r"}), exits_with(2, "not a writable directory"));
  EXPECT_THAT(run({"replay", "k.toml"}), exits_with(2, "plumbline-replay"));
}

TEST_F(Check, RejectsManifestAsReportPath) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"check", "--json", "k.toml"}), exits_with(2, "written to k.toml"));
  EXPECT_THAT(run({"bench", "--json", "k.toml"}), exits_with(2, "written to k.toml"));
  EXPECT_THAT(directory.read("k.toml"), HasSubstr("name = 'mine'"));
}

TEST_F(Check, ListShowsKernelsAndDevices) {
  EXPECT_THAT(run({"list"}), AllOf(exits_with(0, "cpu-reference"), exits_with(0, "Devices\n  plugin  cpu")));
}

TEST_F(Check, ListsManifestsWithBackendAndDeviceClass) {
  write_kernel("kernels/a b/kernel.toml");
  directory.write("kernels/a b/kernel.c", "");
  directory.write("kernels/gpu/k.cu", "");
  directory.write("kernels/gpu/kernel.toml",
                  "name = 'k'\nkind = 'plugin'\nsource = 'k.cu'\ncontract.precision = 'f32'");

  EXPECT_EQ(run({"list", "--manifests", "kernels"}).standard_output, "plugin cpu a b\ncuda gpu gpu\n");
}

}  // namespace
}  // namespace plumbline::test
