#include "support/files.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>

#include "support/errors.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, FailedWriteKeepsOldContentAndLeavesNoTemporaryFile) {
  const test::TemporaryDirectory directory;
  const auto path = directory.write("table.csv", "old");
  const auto throw_during_write = [](std::ostream& stream) {
    stream << "half";
    throw InputError("stopped");
  };

  EXPECT_THROW(write_file(path, throw_during_write), InputError);

  EXPECT_EQ(directory.read("table.csv"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.path()), {}), 1);
}

TEST(Files, KilledWriterLeavesNoTemporaryFile) {
  const test::TemporaryDirectory directory;
  if (FileDescriptor(open(directory.path().c_str(), O_TMPFILE | O_WRONLY, S_IRWXU)).get() < 0) {
    GTEST_SKIP() << "the file system does not support O_TMPFILE";
  }
  const auto kill_during_write = [](std::ostream& stream) {
    stream << "half" << std::flush;
    raise(SIGKILL);
  };

  EXPECT_EXIT(write_file(directory.path() / "table.csv", kill_during_write), testing::KilledBySignal(SIGKILL),
              "");

  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
}

TEST(Files, WritesNameOfMaximumLength) {
  const test::TemporaryDirectory directory;
  const std::string name(255, 'x');

  write_file(directory.path() / name, "text");

  EXPECT_EQ(directory.read(name), "text");
}

TEST(Files, FullDiskIsSystemError) {
  EXPECT_THAT([] { write_file("/dev/full", "text"); }, ThrowsMessage<SystemError>(HasSubstr("No space")));
}

TEST(Files, RejectsFileOverSizeLimit) {
  const test::TemporaryDirectory directory;
  const auto path = directory.write("big", "12345");

  EXPECT_THAT([&] { read_file(path, 4); }, ThrowsMessage<InputError>(HasSubstr("the limit is 4")));
}

}  // namespace
}  // namespace plumbline
