#include "workflows/replay/replay_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "backends/manifest/manifest.hpp"
#include "model/contract_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "support/toml/format_version.hpp"
#include "support/toml/writer.hpp"
#include "workflows/replay/problem_table.hpp"

namespace plumbline::workflows {
namespace {

namespace fs = std::filesystem;
using properties::CaseKind;
using properties::TestCase;

constexpr std::string_view format_name = "plumbline-replay";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;
constexpr std::uint64_t max_step_count = 10'000'000;

TestCase read_test_case(const TomlTable& root) {
  TestCase test_case{
      .kind = root.get<CaseKind>("rule"),
      .step_parameters = {read_finite_number(root.at("dt"), "dt"), root.get<std::uint64_t>("steps")}};
  if (const std::uint64_t step_count = test_case.step_parameters.step_count; step_count > max_step_count) {
    root.at("steps").throw_error(fmt::format("steps = {}; the limit is {}", step_count, max_step_count));
  }
  if (test_case.kind == CaseKind::rerun) {
    // The inputs are regenerated from the seed. The stored problem is informational and may be invalid, so
    // its keys are only marked as read.
    root.get<TomlTable>("problem").list_entries();
    return test_case;
  }
  test_case.problem = read_problem_table(root.get<TomlTable>("problem"));
  for (const TomlTable& table : root.get_or<std::vector<TomlTable>>("earlier")) {
    test_case.previous_calls.push_back(read_problem_table(table));
  }
  return test_case;
}

std::string format_problems(const TestCase& test_case) {
  std::string text;
  if (test_case.kind != CaseKind::rerun) {
    for (const Problem& problem : test_case.previous_calls)
      text += "\n[[earlier]]\n" + format_problem_table(problem);
  }
  return text + "\n[problem]\n" + format_problem_table(test_case.problem);
}

}  // namespace

std::string format_replay(const Replay& replay, const fs::path& path) {
  const auto format_relative_path = [directory = fs::absolute(path).parent_path()](const fs::path& target) {
    return format_toml_string(fs::proximate(target, directory).string());
  };
  std::string text =
      fmt::format("format = \"{}\"\nversion = {}\n\nkernel = {}\ncause = {}\n", format_name, format_version,
                  format_toml_string(replay.kernel_name), format_toml_string(replay.cause));
  if (!replay.manifest_path.empty()) {
    text += fmt::format("manifest = [{}, {}]\n", format_relative_path(replay.manifest_path),
                        format_toml_string(replay.manifest_path.string()));
  }
  std::vector<std::string> directories(replay.golden_directories.size());
  std::ranges::transform(replay.golden_directories, directories.begin(), format_relative_path);
  if (!directories.empty()) text += fmt::format("golden = [{}]\n", join_strings(directories, ", "));
  // TOML integers are signed, so a seed of 2^63 or more is stored as its two's complement.
  text += fmt::format("source_hash = {}\ndevice = {}\nseed = {}\nthorough = {}\n",
                      format_toml_string(replay.source_hash), format_toml_string(replay.device),
                      static_cast<std::int64_t>(replay.seed), replay.thorough);
  const TestCase& test_case = replay.test_case;
  text +=
      fmt::format("check = {}\nrule = \"{}\"\ndt = {}\nsteps = {}\n", format_toml_string(replay.check_name),
                  test_case.kind, format_float_literal(test_case.step_parameters.dt),
                  test_case.step_parameters.step_count);
  if (replay.max_pair_count)
    text += fmt::format("max_pair_count = {}\n", format_float_literal(*replay.max_pair_count));
  text += fmt::format("\n[contract]\n{}\n", join_strings(format_contract_lines(replay.contract), "\n"));
  if (replay.snapshot) text += "\n[snapshot]\n" + format_problem_table(*replay.snapshot);
  return text + format_problems(test_case);
}

Replay parse_replay(std::string_view text, const fs::path& path) {
  const TomlTable root = TomlTable::parse(text, path);
  require_format(root, format_name, format_version);
  Replay replay{.kernel_name = root.get<std::string>("kernel"),
                .source_hash = root.get<std::string>("source_hash"),
                .device = root.get<std::string>("device"),
                .contract = backends::read_contract(root.get<TomlTable>("contract")),
                .seed = static_cast<std::uint64_t>(root.get<std::int64_t>("seed")),
                .thorough = root.get<bool>("thorough"),
                .golden_directories = root.get_or<std::vector<fs::path>>("golden"),
                .check_name = root.get<std::string>("check"),
                .cause = root.get<std::string>("cause"),
                .test_case = read_test_case(root)};
  if (root.find("snapshot")) replay.snapshot = read_problem_table(root.get<TomlTable>("snapshot"));
  if (root.find("max_pair_count")) {
    replay.max_pair_count = read_finite_number(root.at("max_pair_count"), "max_pair_count");
  }
  for (const fs::path& candidate : root.get_or<std::vector<fs::path>>("manifest")) {
    replay.manifest_path = candidate;
    if (fs::exists(candidate)) break;
  }
  root.reject_unknown_keys();
  return replay;
}

fs::path choose_replay_path(const Replay& replay, const fs::path& directory) {
  constexpr std::size_t hash_length = 12;
  const std::string stem = make_safe_file_stem(replay.kernel_name);
  const std::string hash = hash_text(format_replay(replay, directory / stem));
  return directory / fmt::format("{}-{}.toml", stem, hash.substr(0, hash_length));
}

void write_replay(const Replay& replay, const fs::path& path) {
  if (fs::exists(path) && !read_file(path, max_file_bytes).contains(fmt::format("\"{}\"", format_name))) {
    throw InputError(path.string() + " exists and is not a replay file, so it is not replaced");
  }
  const std::string text = format_replay(replay, path);
  if (text.size() > max_file_bytes) {
    throw InputError(
        fmt::format("the test case needs {} bytes; the limit is {}", text.size(), max_file_bytes));
  }
  write_file(path, text);
}

Replay read_replay(const fs::path& path) { return parse_replay(read_file(path, max_file_bytes), path); }

std::string make_safe_file_stem(std::string_view kernel_name) {
  constexpr std::size_t max_length = 100;
  std::string stem(kernel_name.substr(0, max_length));
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return !stem.empty() && stem == kernel_name ? stem : stem + "_" + hash_text(kernel_name).substr(0, 8);
}

}  // namespace plumbline::workflows
