#include "golden/maintenance.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "golden/index.hpp"
#include "support/errors.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"
#include "tests/golden/fixtures.hpp"

namespace plumbline::golden {
namespace {

using test::replace_text;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Formats the reports whose status is not FileStatus::ok.
std::vector<std::string> format_deviations(const std::vector<FileReport>& reports) {
  std::vector<std::string> lines;
  for (const auto& [file_name, file_status, detail] : reports) {
    if (file_status != FileStatus::ok)
      lines.push_back(fmt::format("{} {} {}", file_status, file_name, detail));
  }
  return lines;
}

/// A directory with one bundled scenario and one user scenario.
class GoldenDirectory : public testing::Test {
 protected:
  void SetUp() override {
    regenerate_directory(directory);
    add_scenario(directory, make_two_body_config("user"));
  }

  void edit_file(const std::string& file_name, const std::string& old_text,
                 const std::string& new_text) const {
    temporary.write(file_name, update_checksum(replace_text(temporary.read(file_name), old_text, new_text)));
  }

  test::TemporaryDirectory temporary;
  Directory directory{temporary.path(), {make_two_body_config("bundled")}};
};

TEST_F(GoldenDirectory, VerifiesWithCrlfLineEndings) {
  for (const char* file_name : {"user.golden", "bundled.golden", "golden.index"}) {
    std::string text;
    for (const char character : temporary.read(file_name))
      text += character == '\n' ? "\r\n" : std::string(1, character);
    temporary.write(file_name, text);
  }

  EXPECT_THAT(format_deviations(verify_directory(directory)), IsEmpty());
  EXPECT_EQ(load_directory(directory.path).size(), 2);
}

TEST_F(GoldenDirectory, EditedValueFailsDespiteValidChecksum) {
  edit_file("user.golden", "1.1111111111", "1.1111111112");
  edit_file("bundled.golden", "11e-01", "12e-01");

  EXPECT_THAT(
      format_deviations(verify_directory(directory)),
      ElementsAre(
          HasSubstr("WRONG bundled.golden"),
          HasSubstr("WRONG user.golden compared with the oracle, 1 value differs, by up to 1.0e-11")));
}

TEST_F(GoldenDirectory, UserFileMayRoundLastDigitDifferently) {
  edit_file("user.golden", "11e-01", "12e-01");

  EXPECT_THAT(format_deviations(verify_directory(directory)), IsEmpty());
}

TEST_F(GoldenDirectory, MissingAndUnusedFilesFail) {
  std::filesystem::rename(directory.path / "user.golden", directory.path / "other.golden");

  EXPECT_THAT(format_deviations(verify_directory(directory)),
              ElementsAre(HasSubstr("MISSING user.golden"), HasSubstr("UNUSED other.golden")));
  EXPECT_THROW(load_directory(directory.path), InputError);
}

TEST_F(GoldenDirectory, IndexWithoutBundledScenarioFails) {
  temporary.write("golden.index", replace_text(temporary.read("golden.index"), "scenario bundled\n", ""));

  EXPECT_THAT(format_deviations(verify_directory(directory)), ElementsAre(HasSubstr("WRONG golden.index")));
}

TEST_F(GoldenDirectory, ConcurrentlyAddedScenariosAreAllIndexed) {
  constexpr std::size_t thread_count = 8;
  std::vector<std::jthread> threads(thread_count);
  for (std::size_t index = 0; index < thread_count; ++index) {
    threads[index] =
        std::jthread([&, index] { add_scenario(directory, make_two_body_config(std::to_string(index))); });
  }
  threads.clear();

  EXPECT_EQ(require_index(directory.path).names.size(), thread_count + 2);
}

TEST_F(GoldenDirectory, RegenerationRepairsFileAndReportsDifference) {
  edit_file("bundled.golden", "1.1111", "1.1121");

  EXPECT_THAT(format_deviations(regenerate_directory(directory)),
              ElementsAre(HasSubstr("changed bundled.golden 1 value differs, by up to 1.0e-04")));
  EXPECT_THAT(format_deviations(verify_directory(directory)), IsEmpty());
}

TEST_F(GoldenDirectory, RegenerationRepairsBundledFileInUtf16) {
  temporary.write("bundled.golden", "\xFF\xFE");

  EXPECT_THAT(format_deviations(regenerate_directory(directory)),
              ElementsAre(HasSubstr("changed bundled.golden")));
}

TEST_F(GoldenDirectory, RegenerationRejectsInputsWithInvalidChecksum) {
  const std::string edited_text = replace_text(temporary.read("user.golden"), "G 1", "G 2");
  temporary.write("user.golden", edited_text);

  EXPECT_THAT(format_deviations(regenerate_directory(directory)),
              ElementsAre(HasSubstr("checksum does not match")));
  EXPECT_EQ(temporary.read("user.golden"), edited_text);
}

}  // namespace
}  // namespace plumbline::golden
