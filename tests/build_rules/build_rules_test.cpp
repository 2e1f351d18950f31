// Tests that the rules which the build and CI enforce can fail.
#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/subprocess.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::test {
namespace {

using testing::HasSubstr;

/// Compiles model/problem.hpp with `declaration` inserted before `anchor` in the public header of Problem.
ProcessResult compile_with_added_member(const std::string& anchor, const std::string& declaration) {
  const TemporaryDirectory directory;
  const std::string header = read_file(get_source_path("include/plumbline/core/problem.hpp"), 1U << 20U);
  directory.write("plumbline/core/problem.hpp", replace_text(header, anchor, declaration + anchor));
  return run_process({{PLUMBLINE_CXX, "-std=c++23", "-fsyntax-only", "-I", directory.path(), "-I",
                       get_source_path("include"), "-I", get_source_path("."),
                       directory.write("main.cpp", "#include \"model/problem.hpp\"\n")}});
}

TEST(MemberList, UnchangedProblemCompiles) {
  const ProcessResult result = compile_with_added_member("  double theta", "");

  EXPECT_EQ(result.exit_status, 0) << result.standard_error;
}

TEST(MemberList, UnlistedMemberOfProblemDoesNotCompile) {
  for (const char* anchor :
       {"  Bodies bodies;", "  double theta", "  friend bool operator==(const Problem&"}) {
    for (const char* declaration : {"double box_size = 0;\n", "std::vector<double> softening;\n"}) {
      EXPECT_THAT(compile_with_added_member(anchor, declaration).standard_error,
                  HasSubstr("must list every member"))
          << declaration << "before" << anchor;
    }
  }
}

ProcessResult check_includes(const std::string& include_line) {
  const TemporaryDirectory root;
  root.write("lower/a.hpp", "");
  root.write("middle/nested/b.hpp", "");
  root.write("upper/c.hpp", "");
  root.write("middle/source.cpp", "#include <vector>\n" + include_line + "\n");
  return run_process(
      {{PLUMBLINE_CMAKE, "-Droot=" + root.path().string(), "-Ddirectory=middle",
        "-Dvisible_directories=middle;lower", "-P", get_source_path("cmake/check_includes.cmake")}});
}

TEST(Layering, AcceptsIncludeFromUsedDirectory) {
  EXPECT_EQ(check_includes("#include \"lower/a.hpp\"").exit_status, 0);
}

TEST(Layering, RejectsIncludeFromOtherDirectoryOrSubdirectory) {
  for (const char* line : {"#include \"upper/c.hpp\"", "#include <upper/c.hpp>",
                           "#include \"../upper/c.hpp\"", "#include \"middle/nested/b.hpp\""}) {
    const ProcessResult result = check_includes(line);

    EXPECT_NE(result.exit_status, 0) << line;
    EXPECT_THAT(result.standard_error, HasSubstr("middle/source.cpp includes")) << line;
  }
}

ProcessResult check_skips(const std::string& skip_reason) {
  const TemporaryDirectory directory;
  const auto results = directory.write("results.xml",
                                       "<testsuite><testcase name='Passed' status='run'/>"
                                       "<testcase name='Skipped' status='notrun'><skipped/><system-out>" +
                                           skip_reason + "</system-out></testcase></testsuite>");
  return run_process({{get_source_path("ci/check-skips"), results}});
}

TEST(SkipPolicy, AcceptsListedReasons) {
  for (const char* reason : {requires_gpu, requires_cuda_toolkit, requires_shared_directory}) {
    EXPECT_EQ(check_skips(reason).exit_status, 0) << reason;
  }
}

TEST(SkipPolicy, RejectsOtherReason) {
  const ProcessResult result =
      check_skips("cuda-tiled-f32: SKIP  the simulator does not support this kernel");

  EXPECT_EQ(result.exit_status, 1);
  EXPECT_THAT(result.standard_output, HasSubstr("name=\"Skipped\""));
}

}  // namespace
}  // namespace plumbline::test
