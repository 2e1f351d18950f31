#include "workflows/replay/replay_file.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "plumbline/core/random.hpp"
#include "support/errors.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::workflows {
namespace {

using test::replace_text;
using testing::HasSubstr;
using testing::ThrowsMessage;

Replay make_replay() {
  const Problem pair{.bodies = {{.mass = 1}, {.position = {2, 0, 0}, .mass = 4}}};
  return {.kernel_name = "k \"\\\n",
          .manifest_path = "/project/k.toml",
          .contract = {.precision = Precision::f32, .n_multiple = 2},
          .seed = ~std::uint64_t{0},
          .check_name = "dense",
          .test_case = {.kind = properties::CaseKind::step,
                        .problem = pair,
                        .step_parameters = {0.1, 3},
                        .previous_calls = {pair}}};
}

Replay parse_text(const std::string& text) { return parse_replay(text, "/project/failures/k.toml"); }

std::string format_text(const Replay& replay) { return format_replay(replay, "/project/failures/k.toml"); }

TEST(ReplayFile, RoundTripIsBitExact) {
  Replay replay = make_replay();
  Bodies& bodies = replay.test_case.problem.bodies;
  bodies.push_back({.position = {-0.0, 5e-324, 1.7976931348623157e308}, .velocity = {1e22, 1e15, 0x1p-1022}});
  for (Random random(1); bodies.size() < 500;) {
    const auto number = std::bit_cast<double>(random.next_u64());
    if (std::isfinite(number))
      bodies.push_back({.position = {number, 0, 0}, .mass = random.sample_uniform()});
  }

  const Replay parsed = parse_text(format_text(replay));

  EXPECT_EQ(parsed.test_case.problem, replay.test_case.problem);
  EXPECT_TRUE(std::signbit(parsed.test_case.problem.bodies[2].position.x));
  EXPECT_EQ(format_text(parsed), format_text(replay));
  EXPECT_EQ(parsed.seed, replay.seed);
  EXPECT_EQ(parsed.contract, replay.contract);
}

TEST(ReplayFile, RejectsCorruptFileWithCause) {
  const std::string text = format_text(make_replay());
  const auto expect_rejected = [&](const char* from, const char* to, const char* message) {
    EXPECT_THAT([&] { parse_text(replace_text(text, from, to)); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  };

  expect_rejected("version = 1", "version = 2", "version = 2; this release reads");
  expect_rejected("[4.0, 2.0,", "[4.0, nan,", "position = nan; expected a finite value");
  expect_rejected("[4.0, 2.0,", "[-4.0, 2.0,", "mass = -4; expected a value >= 0");
  expect_rejected("[4.0, 2.0,", "[4.0,", "a body has 6 numbers");
  expect_rejected("steps = 3", "steps = 99999999999", "the limit is");
}

TEST(ReplayFile, FileStemsAreSafeAndDistinct) {
  EXPECT_EQ(make_safe_file_stem("my_kernel-2"), "my_kernel-2");
  EXPECT_THAT(make_safe_file_stem("../a b"), testing::MatchesRegex("___a_b_[0-9a-f]{8}"));
  EXPECT_NE(make_safe_file_stem("a b"), make_safe_file_stem("a/b"));
  EXPECT_LT(make_safe_file_stem(std::string(999, 'x')).size(), 200U);
}

}  // namespace
}  // namespace plumbline::workflows
