#include "golden/index.hpp"

#include <fmt/core.h>

#include "golden/format.hpp"
#include "golden/token_reader.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::golden {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view index_magic = "plumbline-golden-index";
constexpr const char* scenario_extension = ".golden";
constexpr std::uintmax_t max_index_bytes = 1U << 20U;

}  // namespace

std::string format_index(const Index& index) {
  std::string text =
      fmt::format("{} {}\n{}", index_magic, format_version, index.has_bundled_scenarios ? "catalogue\n" : "");
  for (const std::string& name : index.names) text += fmt::format("scenario {}\n", name);
  return text;
}

Index parse_index(std::string_view text) {
  TokenReader reader(text);
  reader.expect_header(index_magic, format_version);
  Index index{.has_bundled_scenarios = reader.accept_keyword("catalogue")};
  if (index.has_bundled_scenarios) reader.expect_line_end();
  while (!reader.is_at_end()) {
    reader.expect_keyword("scenario");
    const std::string_view name = reader.read_token();
    if (!is_valid_name(name))
      reader.throw_parse_error(fmt::format("'{:.120}' is not a valid scenario name", name));
    index.names.emplace(name);
    reader.expect_line_end();
  }
  return index;
}

fs::path get_index_path(const fs::path& directory) { return directory / "golden.index"; }

fs::path get_scenario_path(const fs::path& directory, const std::string& name) {
  return directory / (name + scenario_extension);
}

std::optional<Index> read_index(const fs::path& directory) {
  const fs::path path = get_index_path(directory);
  if (!fs::exists(path)) return std::nullopt;
  const std::string text = read_file(path, max_index_bytes);
  try {
    return parse_index(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

Index require_index(const fs::path& directory) {
  const std::optional<Index> index = read_index(directory);
  if (index) return *index;
  throw InputError(fmt::format("{} is missing; `plumbline golden regen --out DIR` creates a golden directory",
                               get_index_path(directory).string()));
}

std::set<std::string> list_scenario_names(const fs::path& directory) {
  std::set<std::string> names;
  if (!fs::exists(directory)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (entry.path().extension() == scenario_extension) names.insert(entry.path().stem());
  }
  return names;
}

}  // namespace plumbline::golden
