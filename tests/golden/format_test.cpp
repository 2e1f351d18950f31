#include "golden/format.hpp"

#include <gmock/gmock.h>

#include "golden/index.hpp"
#include "model/precision.hpp"
#include "oracle/simd/instruction_sets.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"
#include "tests/golden/fixtures.hpp"

namespace plumbline::golden {
namespace {

using test::replace_text;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::filesystem::path get_committed_directory() { return test::get_source_path("golden/data"); }

std::string read_committed_file(const std::string& name) {
  return read_file(get_scenario_path(get_committed_directory(), name), max_file_bytes);
}

// The portable code would take minutes for the larger scenarios. The oracle's tests cover large N.
TEST(GoldenFiles, EveryInstructionSetReproducesCommittedBytes) {
  for (const std::string& name : oracle::list_instruction_sets()) {
    const oracle::ScopedInstructionSet instruction_set(name);
    for (const ScenarioConfig& config : make_bundled_configs()) {
      if (config.bodies.size() > 16) continue;
      EXPECT_TRUE(generate_file_text(config) == read_committed_file(config.name))
          << name << ", " << config.name;
    }
  }
}

TEST(GoldenFiles, LoadInOrderOfBodyCountWithExactInputs) {
  const std::vector<Scenario> loaded = load_directory(get_committed_directory());
  const std::vector<ScenarioConfig> configs = make_bundled_configs();

  ASSERT_EQ(loaded.size(), configs.size());
  EXPECT_TRUE(
      std::ranges::is_sorted(loaded, {}, [](const Scenario& scenario) { return scenario.bodies.size(); }));
  for (const Scenario& scenario : loaded) {
    const ScenarioConfig& config = *std::ranges::find(configs, scenario.name, &ScenarioConfig::name);
    EXPECT_TRUE(scenario.bodies == config.bodies && scenario.law == config.law) << scenario.name;
  }
}

TEST(GoldenFiles, ResultsRoundTripTo24Digits) {
  const Scenario pair = parse_scenario(generate_file_text(make_two_body_config("pair")));

  EXPECT_LT(abs(pair.forces[0].acceleration.x - oracle::DoubleDouble(1) / 9).hi, 1e-24);
  EXPECT_EQ(pair.trajectories[1].checkpoints[2].step, 4);
  EXPECT_LT(abs(pair.reference_states[0].invariants.energy - oracle::DoubleDouble(-5) / 24).hi, 1e-24);
}

TEST(GoldenFiles, SpreadGrowsAndScalesWithUnitRoundoff) {
  const std::vector<Checkpoint> checkpoints =
      parse_scenario(read_committed_file("plummer-16")).trajectories[1].checkpoints;
  const auto get_spread = [](const Checkpoint& checkpoint, Precision precision = Precision::f32) {
    return (*checkpoint.spread)[std::to_underlying(precision)].position;
  };

  EXPECT_TRUE(std::ranges::is_sorted(checkpoints, {}, get_spread));
  EXPECT_GT(get_spread(checkpoints.back()), 1000 * get_spread(checkpoints.front()));
  EXPECT_NEAR(std::log2(get_spread(checkpoints[1]) / get_spread(checkpoints[1], Precision::f64)), 53 - 24, 2);
}

TEST(GoldenFiles, SeriesMemoryLimitIsCheckedBeforeForces) {
  const ScenarioConfig config{
      .name = "coincident", .bodies = Bodies(2000, {.mass = 1}), .reference_times = {1}};

  EXPECT_THAT([&] { generate_file_text(config); },
              ThrowsMessage<InputError>(HasSubstr("at most 1680 bodies")));
}

TEST(GoldenFormat, RejectsCorruptTextWithItsCause) {
  const std::string text = generate_file_text(make_two_body_config("pair"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {replace_text(text, "1.1111", "1.1112"), "checksum does not match"},
      {text + "more\n", "checksum does not match"},
      {text.substr(0, text.size() / 2), "truncated"},
      {"", "expected 'plumbline-golden'"},
      {"\xFF\xFE" + text, "UTF-16"},
      {replace_text(text, "golden 1", "golden 2"), "version 2 requires a newer Plumbline"},
      {update_checksum(replace_text(text, "bodies 2", "bodies 999999")), "exceeds the size of the file"},
      {update_checksum(replace_text(text, "G 1", "G nan")), "line 4: 'nan' is not a finite number"},
      {update_checksum(replace_text(text, "checkpoint 4", "checkpoint 1")), "must increase from step 0"}};

  for (const auto& [corrupt_text, message] : cases) {
    EXPECT_THAT([&] { parse_scenario(corrupt_text); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(GoldenIndex, RejectsPathOutsideDirectory) {
  EXPECT_THROW(parse_index("plumbline-golden-index 1\nscenario ../other\n"), InputError);
}

TEST(GoldenIndex, AcceptsByteOrderMarkAndTrailingWhitespace) {
  EXPECT_THAT(parse_index("\xEF\xBB\xBFplumbline-golden-index 1 \r\n  \nscenario a\t\nscenario b  ").names,
              ElementsAre("a", "b"));
}

}  // namespace
}  // namespace plumbline::golden
