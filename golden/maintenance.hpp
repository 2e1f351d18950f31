#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "golden/scenario_config.hpp"
#include "support/enum_names.hpp"

// Verification and regeneration of a golden directory. No function deletes a file.
namespace plumbline::golden {

enum class FileStatus { ok, created, changed, wrong, missing, unused };
constexpr auto list_enum_names(FileStatus) {
  return std::array{"ok", "created", "changed", "WRONG", "MISSING", "UNUSED"};
}

struct FileReport {
  std::string file_name;
  FileStatus status = FileStatus::ok;
  std::string detail;

  bool is_failure() const { return status >= FileStatus::wrong; }
};

struct Directory {
  std::filesystem::path path;
  std::vector<ScenarioConfig> bundled_configs;
  /// If true, the directory must contain exactly the scenarios of `bundled_configs`, regardless of its index.
  bool is_bundled = false;
};

/// Throws InputError if `path` is empty or is a file.
Directory open_directory(const std::filesystem::path& path);

/// Recomputes every file. A bundled scenario must match exactly. Other files may differ in the rounding of a
/// last digit, so that they remain valid in later releases. Throws InputError if the directory has neither an
/// index nor golden files.
std::vector<FileReport> verify_directory(const Directory& directory);

/// Rewrites every file from the oracle. A directory without golden files receives the bundled scenarios.
std::vector<FileReport> regenerate_directory(const Directory& directory);

/// Writes one file, replacing any file of that name, and adds it to the index.
FileReport add_scenario(const Directory& directory, const ScenarioConfig& config);

}  // namespace plumbline::golden
