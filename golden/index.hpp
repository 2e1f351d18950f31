#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace plumbline::golden {

/// The files that a golden directory must contain. It makes missing and unused files detectable.
struct Index {
  /// True if the index file has the line `catalogue`: the directory must contain the bundled scenarios, and
  /// may contain other scenarios too.
  bool has_bundled_scenarios = false;
  std::set<std::string> names;

  friend bool operator==(const Index&, const Index&) = default;
};

std::string format_index(const Index& index);
Index parse_index(std::string_view text);

std::filesystem::path get_index_path(const std::filesystem::path& directory);
std::filesystem::path get_scenario_path(const std::filesystem::path& directory, const std::string& name);

/// Returns nothing if the directory has no index. Throws InputError if the index is malformed.
std::optional<Index> read_index(const std::filesystem::path& directory);

/// Like read_index, but throws InputError if there is no index.
Index require_index(const std::filesystem::path& directory);

/// The names of the golden files in the directory, regardless of the index.
std::set<std::string> list_scenario_names(const std::filesystem::path& directory);

}  // namespace plumbline::golden
