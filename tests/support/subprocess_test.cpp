#include "support/subprocess.hpp"

#include <csignal>

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace plumbline {
namespace {

TEST(Process, SeparatesStreamsAndPassesArgumentsVerbatim) {
  const ProcessResult result =
      run_process({{"sh", "-c", "echo \"$1\" $WORD $PWD; echo error >&2; exit 3", "sh", "$(a b)"},
                   {{"WORD", "in"}},
                   "/"});

  EXPECT_EQ(result.standard_output, "$(a b) in /\n");
  EXPECT_EQ(result.standard_error, "error\n");
  EXPECT_EQ(result.exit_status, 3);
}

TEST(Process, TimeoutKillsProcessAndOutputIsTruncated) {
  const ProcessResult result = run_process({{"yes"}}, {.timeout_seconds = 0.2, .max_output_bytes = 4});

  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.signal, SIGKILL);
  EXPECT_LE(result.standard_output.size(), 4);
}

TEST(Process, MissingProgramIsNamedInError) {
  EXPECT_FALSE(find_program("no-such-program"));
  EXPECT_THAT([] { run_process({{"no-such-program"}}); },
              testing::ThrowsMessage<SystemError>(testing::HasSubstr("cannot start no-such-program")));
}

}  // namespace
}  // namespace plumbline
