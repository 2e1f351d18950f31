// Failures of the process environment: closed streams, full disks and inherited signal dispositions.
#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ProcessEnvironment : public ProjectTest {
 protected:
  ProcessEnvironment() { write_kernel("k.toml", {.n_max = 8}); }

  /// In `script`, "$0" is the path of `plumbline`.
  ProcessResult run_shell(const std::string& script) const {
    return run_process({{"bash", "-c", script, get_program_path()}, {}, directory.path()});
  }

  void write_kernel_body(const std::string& body) const {
    directory.write("kernel.c",
                    "#include <stdio.h>\n#include <stdlib.h>\nint plumbline_forces() {" + body + "}");
  }
};

TEST_F(ProcessEnvironment, UnwritableOutputIsSystemError) {
  EXPECT_THAT(run_shell("\"$0\" check k.toml >/dev/full"), exits_with(2, "cannot write to standard output"));
  EXPECT_EQ(run_shell("\"$0\" check gone.toml 2>/dev/full").exit_status, 2);
}

TEST_F(ProcessEnvironment, ClosedStreamsDoNotChangeVerdict) {
  EXPECT_EQ(run_shell("\"$0\" check k.toml --markdown r.md <&- >&- 2>&-").exit_status, 2);
  EXPECT_THAT(directory.read("r.md"), HasSubstr("1 passed"));
}

TEST_F(ProcessEnvironment, ReportToStandardOutputAppendsToLog) {
  run_shell("echo earlier >log; \"$0\" check k.toml --markdown /dev/stdout >>log");

  EXPECT_THAT(directory.read("log"),
              AllOf(StartsWith("earlier\nPlumbline"), HasSubstr("## Plumbline: 1 passed")));
}

TEST_F(ProcessEnvironment, FileSizeLimitReportsEveryUnwrittenFile) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer writes a file before the program starts";
#endif
  run({"check", "k.toml"});

  const auto result =
      run_shell("ulimit -f 0; \"$0\" check k.toml --baseline out/b.toml --update-baseline --json out/r.json");

  EXPECT_THAT(result, AllOf(exits_with(2, "passed, but was not recorded: cannot write out/b.toml"),
                            exits_with(2, "cannot write out/r.json")));
  EXPECT_TRUE(std::filesystem::is_empty(directory.path() / "out"));
}

TEST_F(ProcessEnvironment, ReadsWorkerExitStatusIfSigchldWasIgnored) {
  write_kernel_body("exit(4);");

  EXPECT_THAT(run_shell("trap '' CHLD; exec \"$0\" check k.toml"), exits_with(1, "called exit(4)"));
}

TEST_F(ProcessEnvironment, TruncatesLongKernelOutputLine) {
  write_kernel_body("printf(\"%99999d\", 7); return 1;");

  const auto result = run({"check", "k.toml"});

  EXPECT_THAT(result, exits_with(1, "the kernel printed"));
  EXPECT_LT(result.standard_output.size(), 5000U);
}

}  // namespace
}  // namespace plumbline::test
