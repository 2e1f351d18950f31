#include <gmock/gmock.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"

namespace {

/// If not 0, the next call of flock fails with this error.
int next_flock_error = 0;

}  // namespace

// Replaces the C library's function in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int flock(int descriptor, int operation) noexcept {
  if (next_flock_error == 0) return static_cast<int>(syscall(SYS_flock, descriptor, operation));
  errno = std::exchange(next_flock_error, 0);
  return -1;
}

namespace plumbline {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(FileLock, FailureIsSystemError) {
  const test::TemporaryDirectory directory;
  const auto file = directory.write("file", "");

  EXPECT_THROW(std::ignore = lock_directory(file / "below"), SystemError);
  next_flock_error = ENOLCK;
  EXPECT_THAT([&] { std::ignore = lock_directory(directory.path()); },
              ThrowsMessage<SystemError>(HasSubstr("cannot lock the directory")));
}

TEST(FileLock, IsRetriedAfterSignal) {
  const test::TemporaryDirectory directory;
  next_flock_error = EINTR;

  EXPECT_GE(lock_directory(directory.path()).get(), 0);
}

}  // namespace
}  // namespace plumbline
