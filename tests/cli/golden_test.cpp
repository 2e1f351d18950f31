#include <gmock/gmock.h>

#include "golden/scenario_config.hpp"
#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::golden {
namespace {

using testing::HasSubstr;

class GoldenCommand : public testing::Test {
 protected:
  ProcessResult run_golden(std::vector<std::string> command_line) const {
    command_line.insert(command_line.begin(), "golden");
    return test::run_plumbline(command_line, directory.path());
  }

  test::TemporaryDirectory directory;
};

TEST_F(GoldenCommand, CommittedFilesVerifyOnTwoThreads) {
  const ProcessResult result = run_golden({"verify", "--threads", "2"});

  EXPECT_EQ(result.exit_status, 0) << result.standard_output;
}

TEST_F(GoldenCommand, RegenOnOneThreadReproducesCommittedBytesWithinEightMegabytes) {
  ASSERT_EQ(run_golden({"regen", "--out", directory.path(), "--threads", "1"}).exit_status, 0);

  std::uintmax_t byte_count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::get_source_path("golden/data"))) {
    EXPECT_TRUE(directory.read(entry.path().filename()) == read_file(entry, max_file_bytes)) << entry;
    byte_count += entry.file_size();
  }
  EXPECT_LE(byte_count, 8'000'000);
}

TEST_F(GoldenCommand, CreatesAndVerifiesUserDirectory) {
  directory.write("my pair.csv", "m,x,y,z\n1,0,0,0\n1,1,0,0\n");

  const ProcessResult result = run_golden({"regen", "my pair.csv", "--eps", "0.5", "--dt", "0.01", "--steps",
                                           "20", "--until", "0.25", "--out", "user"});

  ASSERT_EQ(result.exit_status, 0) << result.standard_error;
  EXPECT_EQ(load_directory(directory.path() / "user").at(0).law.eps2, 0.25);
  EXPECT_EQ(run_golden({"verify", "user"}).exit_status, 0);
  directory.write("user/my_pair.golden",
                  test::replace_text(directory.read("user/my_pair.golden"), "eps2 0.25", "eps2 0.5"));
  EXPECT_EQ(run_golden({"verify", "user"}).exit_status, 1);
}

TEST_F(GoldenCommand, RejectsInvalidDirectories) {
  directory.write("pair.csv", "m,x,y,z\n1,0,0,0\n1,1,0,0\n");

  EXPECT_EQ(run_golden({"verify", "missing"}).exit_status, 2);
  EXPECT_THAT(run_golden({"regen", "pair.csv"}).standard_error, HasSubstr("specify --out"));
  EXPECT_THAT(run_golden({"verify", "pair.csv"}).standard_error, HasSubstr("is not a directory"));
  EXPECT_THAT(run_golden({"regen", "--out", "pair.csv"}).standard_error, HasSubstr("is not a directory"));
  EXPECT_THAT(run_golden({"regen", "--out", "pair.csv/a"}).standard_error,
              HasSubstr("not a writable directory"));
}

}  // namespace
}  // namespace plumbline::golden
