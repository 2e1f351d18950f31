#include <gmock/gmock.h>

#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"

namespace plumbline {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// With eps = 4 the softened distance is 5, so the accelerations are G m 3 / 125.
class JudgeCommand : public testing::Test {
 protected:
  JudgeCommand() {
    directory.write("pair.csv", "# G = 2\nm,x,y,z,type\n125,0,0,0,1\n250,3,0,0,4\n");
    directory.write("field.csv", "ax,ay,az,potential\n12,0,0,-100\n-6,0,0,-50\n");
  }

  ProcessResult run_judge(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"judge", "pair.csv"});
    return test::run_plumbline(flags, directory.path());
  }

  test::TemporaryDirectory directory;
};

TEST_F(JudgeCommand, CorrectResultsExitZeroAndShowOriginOfConstants) {
  const ProcessResult result = run_judge({"--results", "field.csv", "--precision", "f64", "--eps", "4"});

  EXPECT_EQ(result.exit_status, 0) << result.standard_output << result.standard_error;
  EXPECT_THAT(result.standard_output, HasSubstr("G = 2 (from the file), eps = 4 (from --eps)"));
}

TEST_F(JudgeCommand, WrongResultsExitOneWithExplanation) {
  const ProcessResult result =
      run_judge({"--results", "field.csv", "--precision", "f32", "--eps", "4", "--G", "1"});

  EXPECT_EQ(result.exit_status, 1);
  EXPECT_THAT(result.standard_output, HasSubstr("explained by G = 2"));
}

TEST_F(JudgeCommand, AcceptsSofteningLengthPerType) {
  const ProcessResult result =
      run_judge({"--results", "field.csv", "--precision", "f64", "--eps-by-type", "1=4,4=0.5"});

  EXPECT_EQ(result.exit_status, 0);
  EXPECT_THAT(
      result.standard_output,
      HasSubstr("eps = 0.5 to 4 (from --eps-by-type; max of each pair), Plummer softening (by default)"));
}

TEST_F(JudgeCommand, InvalidUsageExitsTwoWithCause) {
  directory.write("short.csv", "ax,ay,az\n1,2,3\n");
  for (const auto& [flags, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--results", "field.csv"}, "--precision"},
           {{"--precision", "f64"}, "--results"},
           {{"--precision", "f64", "--result-columns", "ax,ay,az"}, "--result-columns requires --results"},
           {{"--results", "short.csv", "--precision", "f64"},
            "short.csv has 1 rows, but pair.csv has 2 bodies"},
           {{"--results", "field.csv", "--precision", "f64", "--G", "0"}, "G = 0 (from --G); expected"},
           {{"--results", "field.csv", "--precision", "f64", "--eps", "a"}, "--eps = 'a'"},
           {{"--results", "field.csv", "--precision", "f64", "--eps-by-type", "1=4"}, "no length for type 4"},
       }) {
    const ProcessResult result = run_judge(flags);

    EXPECT_EQ(result.exit_status, 2);
    EXPECT_THAT(result.standard_error, HasSubstr(message));
  }
}

TEST(JudgeGadget4Snapshot, ReproducesTreeErrorQuantiles) {
  const auto path = test::find_shared_path("snapshots/gadget-hdf5/snap_000.hdf5");
  if (!path) GTEST_SKIP() << test::requires_shared_directory;

  const ProcessResult spline = test::run_plumbline({"judge", *path, "--max-p99", "0.01"});
  const ProcessResult plummer =
      test::run_plumbline({"judge", *path, "--max-p99", "0.01", "--softening", "plummer"});

  EXPECT_EQ(spline.exit_status, 0) << spline.standard_error;
  EXPECT_THAT(spline.standard_output, ContainsRegex("median 1.(6[5-9]|7[0-4])e-03, 99th percentile "
                                                    "6.(1[5-9]|2[0-4])e-03, maximum 9.(6[5-9]|7[0-4])e-03"));
  EXPECT_EQ(plummer.exit_status, 1);
  EXPECT_THAT(plummer.standard_output, ContainsRegex("99th percentile 8.(4[5-9]|5[0-4])e-02"));
  EXPECT_THAT(plummer.standard_output, HasSubstr("explained by cubic-spline softening"));
}

}  // namespace
}  // namespace plumbline
