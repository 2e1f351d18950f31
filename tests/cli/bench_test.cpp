#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Bench = ProjectTest;

TEST_F(Bench, WritesGoogleBenchmarkJsonWithPairRate) {
  write_kernel("k.toml");

  const auto result = run({"bench", "k.toml", "--n", "50", "90", "--seconds", "0.01", "--json", "b.json"},
                          {{"BENCHMARK_REPETITIONS", "2"}});

  ASSERT_THAT(result, exits_with(0, "pairs/s"));
  const std::string json = directory.read("b.json");
  const auto read_number = [&](const std::string& key) {
    return std::stod(json.substr(json.find(key, json.find("\"repetition_index\": 1")) + key.size()));
  };
  EXPECT_THAT(json,
              AllOf(HasSubstr("\"name\": \"mine/50/manual_time\""), HasSubstr("\"mine/90/manual_time\"")));
  EXPECT_NEAR(read_number("\"items_per_second\":") * read_number("\"real_time\":") / 1000, 50 * 49, 0.01);
}

TEST_F(Bench, OmitsRateForWrongResult) {
  write_kernel("k.toml", {.defines = "'TILE=16'"});

  EXPECT_THAT(run({"bench", "k.toml", "--n", "50", "--json", "b.json"}),
              exits_with(1, "wrong result at N = 50"));
  EXPECT_THAT(directory.read("b.json"),
              AllOf(HasSubstr("\"error_occurred\": true"), Not(HasSubstr("items_per"))));
}

TEST_F(Bench, DoesNotTimeSimulatedKernel) {
  write_kernel("k.toml");

  EXPECT_THAT(run({"bench", "k.toml"}, {{"TEST_SIMULATED", "1"}}), exits_with(77, "never timed"));
}

TEST_F(Bench, SweepsThetaAndTimesSecondTreeAtEqualError) {
  write_kernel("a.toml", {.contract = "method = 'tree'\ntheta = 0.5", .name = "first"});
  write_kernel("b.toml", {.contract = "method = 'tree'\ntheta = 0.25", .name = "second"});

  const auto result = run({"bench", "a.toml", "b.toml", "--seconds", "0"});

  EXPECT_THAT(result, AllOf(exits_with(0, "theta:0.65"),
                            exits_with(0, "at theta 0.5, with a median and p99 no worse")));
}

}  // namespace
}  // namespace plumbline::test
