#include "golden/maintenance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "golden/difference.hpp"
#include "golden/format.hpp"
#include "golden/index.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace plumbline::golden {
namespace {

namespace fs = std::filesystem;

void add_bundled_scenarios(const Directory& directory, Index& index) {
  index.has_bundled_scenarios = true;
  for (const ScenarioConfig& config : directory.bundled_configs) index.names.insert(config.name);
}

/// Returns the index that `directory` should have. A missing index is rebuilt from the directory's files.
Index make_expected_index(const Directory& directory) {
  const std::optional<Index> stored = read_index(directory.path);
  Index index = stored ? *stored : Index{.names = list_scenario_names(directory.path)};
  if (directory.is_bundled) index.names.clear();
  if (directory.is_bundled || index.has_bundled_scenarios) add_bundled_scenarios(directory, index);
  return index;
}

const ScenarioConfig* find_bundled_config(const Directory& directory, const Index& index,
                                          const std::string& name) {
  const auto match = std::ranges::find(directory.bundled_configs, name, &ScenarioConfig::name);
  return index.has_bundled_scenarios && match != directory.bundled_configs.end() ? &*match : nullptr;
}

/// Removes carriage returns, because a checkout may have converted the line endings.
std::string read_normalized_text(const fs::path& path) {
  std::string text = read_file(path, max_file_bytes);
  std::erase(text, '\r');
  return text;
}

FileReport verify_file(const fs::path& path, const ScenarioConfig* bundled_config) {
  if (!fs::exists(path)) return {path.filename(), FileStatus::missing, ""};
  const std::string regenerated =
      generate_file_text(bundled_config != nullptr ? *bundled_config : extract_config(load_scenario(path)));
  const std::string stored = read_normalized_text(path);
  if (stored == regenerated) return {path.filename(), FileStatus::ok, ""};
  const FileDifference difference = compare_file_texts(stored, regenerated);
  if (bundled_config == nullptr && difference.is_within_rounding) {
    return {path.filename(), FileStatus::ok, "within the rounding of the last digits"};
  }
  return {path.filename(), FileStatus::wrong, "compared with the oracle, " + format_difference(difference)};
}

FileReport write_file_if_changed(const fs::path& path, const std::string& text) {
  FileReport report{path.filename(), FileStatus::created, ""};
  if (fs::exists(path)) {
    const std::string stored = read_normalized_text(path);
    if (stored == text) return {path.filename(), FileStatus::ok, "unchanged"};
    report = {path.filename(), FileStatus::changed, format_difference(compare_file_texts(stored, text))};
  }
  write_file(path, text);
  return report;
}

FileReport regenerate_file(const fs::path& path, const ScenarioConfig* bundled_config) {
  if (bundled_config != nullptr) return write_file_if_changed(path, generate_file_text(*bundled_config));
  if (fs::exists(path))
    return write_file_if_changed(path, generate_file_text(extract_config(load_scenario(path))));
  return {path.filename(), FileStatus::missing,
          "regenerate it from its snapshot, or remove its line from the index"};
}

/// Appends a FileStatus::unused report for each file that `index` does not list. Unless
/// index.has_bundled_scenarios is set, only golden files are reported, so that users can keep their snapshots
/// in the same directory.
void report_unused_files(const Directory& directory, const Index& index, std::vector<FileReport>& reports) {
  std::set<fs::path> paths;
  for (const std::string& name : list_scenario_names(directory.path))
    paths.insert(get_scenario_path(directory.path, name));
  if (index.has_bundled_scenarios) {
    for (const fs::directory_entry& entry : fs::directory_iterator(directory.path)) {
      if (!entry.path().filename().string().starts_with('.')) paths.insert(entry.path());
    }
  }
  paths.erase(get_index_path(directory.path));
  for (const std::string& name : index.names) paths.erase(get_scenario_path(directory.path, name));
  for (const fs::path& path : paths)
    reports.push_back({path.filename(), FileStatus::unused, "not listed in the index"});
}

std::vector<FileReport> process_indexed_files(const Directory& directory, const Index& index,
                                              FileReport (*process_file)(const fs::path&,
                                                                         const ScenarioConfig*)) {
  const std::vector<std::string> names(std::from_range, index.names);
  std::vector<FileReport> reports(names.size());
  parallel_for(names.size(), [&](std::size_t i) {
    const fs::path path = get_scenario_path(directory.path, names[i]);
    try {
      reports[i] = process_file(path, find_bundled_config(directory, index, names[i]));
    } catch (const InputError& error) {
      reports[i] = {path.filename(), FileStatus::wrong, error.what()};
    }
  });
  return reports;
}

}  // namespace

Directory open_directory(const fs::path& path) {
  if (path.empty()) throw InputError("the path of the golden directory is empty");
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_directory(path, ignored)) {
    throw InputError(
        fmt::format("{} is not a directory; expected a directory of golden files", path.string()));
  }
  const fs::path bundled_path = get_bundled_directory();
  return {path, make_bundled_configs(), path == bundled_path || fs::equivalent(path, bundled_path, ignored)};
}

std::vector<FileReport> verify_directory(const Directory& directory) {
  if (!directory.is_bundled && list_scenario_names(directory.path).empty()) require_index(directory.path);
  const Index index = make_expected_index(directory);
  const fs::path path = get_index_path(directory.path);
  if (index.names.empty()) throw InputError(path.string() + " lists no scenario");
  std::vector<FileReport> reports = process_indexed_files(directory, index, verify_file);
  if (const std::optional<Index> stored = read_index(directory.path); !stored) {
    reports.push_back({path.filename(), FileStatus::missing, ""});
  } else if (*stored != index) {
    reports.push_back({path.filename(), FileStatus::wrong, "the index does not match the bundled scenarios"});
  }
  report_unused_files(directory, index, reports);
  return reports;
}

std::vector<FileReport> regenerate_directory(const Directory& directory) {
  const FileDescriptor lock = lock_directory(directory.path);
  Index index = make_expected_index(directory);
  if (index.names.empty()) add_bundled_scenarios(directory, index);
  write_file_if_changed(get_index_path(directory.path), format_index(index));
  std::vector<FileReport> reports = process_indexed_files(directory, index, regenerate_file);
  report_unused_files(directory, index, reports);
  return reports;
}

FileReport add_scenario(const Directory& directory, const ScenarioConfig& config) {
  if (directory.is_bundled) {
    throw InputError("a snapshot's golden file cannot be added to the bundled directory; specify --out");
  }
  if (find_bundled_config(directory, make_expected_index(directory), config.name) != nullptr) {
    throw InputError(
        fmt::format("{} is a bundled scenario in this directory; choose another --name", config.name));
  }
  const std::string text = generate_file_text(config);
  // The index is read again under the lock, because other processes may have added scenarios.
  const FileDescriptor lock = lock_directory(directory.path);
  Index index = make_expected_index(directory);
  FileReport report = write_file_if_changed(get_scenario_path(directory.path, config.name), text);
  index.names.insert(config.name);
  write_file_if_changed(get_index_path(directory.path), format_index(index));
  return report;
}

}  // namespace plumbline::golden
