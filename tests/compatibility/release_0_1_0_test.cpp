#include <nlohmann/json.hpp>

#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

namespace fs = std::filesystem;

const fs::path release_directory = get_source_path("tests/compatibility/0.1.0");

class Release010 : public ProjectTest {
 protected:
  Release010() { fs::copy(release_directory / "stored", directory.path(), fs::copy_options::recursive); }
};

TEST_F(Release010, PrebuiltPluginPasses) {
  directory.write("library.toml",
                  fmt::format("name = 'old'\nkind = 'plugin'\nlibrary = '{}'\n"
                              "[contract]\nprecision = 'f64'\npotential = true\nn_max = 300\n",
                              PLUMBLINE_PLUGIN_0_1_0));

  EXPECT_THAT(run({"check", "library.toml"}), exits_with(0, "old: PASS"));
}

TEST_F(Release010, BaselinePassesUnchangedKernelAndNeedsNoUpdate) {
  EXPECT_THAT(run({"check", "correct.toml", "--baseline", "baseline.toml"}),
              exits_with(0, "errors are at most 1.00"));
  EXPECT_THAT(run({"check", "correct.toml", "--baseline", "baseline.toml", "--update-baseline"}),
              exits_with(0, "baseline: unchanged"));
}

TEST_F(Release010, ReplayFailsFaultyKernelAndPassesCorrectKernel) {
  EXPECT_THAT(run({"replay", "replays/faulty.toml"}), exits_with(1, "faulty: FAIL"));
  EXPECT_THAT(run({"replay", "replays/faulty.toml", "--kernel", "correct.toml"}),
              exits_with(0, "correct: PASS"));
}

TEST_F(Release010, GoldenFileVerifiesAndRegeneratesIdentically) {
  const std::string stored_text = directory.read("golden/triple.golden");

  EXPECT_EQ(run({"golden", "verify", "golden"}).exit_status, 0);
  EXPECT_THAT(run({"check", "correct.toml", "--golden", "golden"}), exits_with(0, "correct: PASS"));
  EXPECT_EQ(run({"golden", "regen", "--out", "golden"}).exit_status, 0);
  EXPECT_EQ(directory.read("golden/triple.golden"), stored_text);
}

TEST_F(Release010, JsonReportKeepsEveryFieldAndItsType) {
  const auto old_fields = nlohmann::json::parse(directory.read("report.json")).flatten();

  run({"check", "correct.toml", "faulty.toml", "--json", "new.json"});

  const auto new_report = nlohmann::json::parse(directory.read("new.json"));
  for (const auto& [path, value] : old_fields.items()) {
    const nlohmann::json::json_pointer pointer(path);
    ASSERT_TRUE(new_report.contains(pointer)) << path;
    // flatten() turns an empty array or object into null.
    if (value.is_null()) continue;
    EXPECT_STREQ(new_report[pointer].type_name(), value.type_name()) << path;
  }
}

class Release010Example : public testing::TestWithParam<const char*> {};

TEST_P(Release010Example, Passes) {
  EXPECT_THAT(run_plumbline({"check", release_directory / "examples" / GetParam()}), exits_with(0, ": PASS"));
}

INSTANTIATE_TEST_SUITE_P(Kind, Release010Example, testing::Values("plugin", "opencl", "glsl", "cuda"),
                         [](const auto& parameter) { return parameter.param; });

}  // namespace
}  // namespace plumbline::test
