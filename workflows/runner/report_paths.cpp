#include "workflows/runner/report_paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/manifest/source_files.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::workflows {

namespace fs = std::filesystem;

void validate_report_paths(const std::vector<std::string>& report_paths,
                           const std::vector<backends::Manifest>& manifests,
                           const std::vector<std::string>& input_paths) {
  std::vector<std::string> output_files = report_paths;
  std::erase_if(output_files, [](const std::string& path) { return path.empty() || fs::is_other(path); });
  if (output_files.empty()) return;

  std::set<fs::path> reserved_paths;
  const auto reserve_path = [&](const fs::path& path) {
    return !path.empty() && reserved_paths.insert(fs::weakly_canonical(fs::absolute(path))).second;
  };
  std::ranges::for_each(input_paths, reserve_path);
  for (const backends::Manifest& manifest : manifests) {
    reserve_path(manifest.path);
    std::ranges::for_each(backends::list_source_files(manifest), reserve_path);
  }
  for (const std::string& path : output_files) {
    require_writable_path(path);
    if (!path.ends_with(".toml") && reserve_path(path)) continue;
    throw InputError(fmt::format(
        "a report would be written to {}; expected a path that is no input, other report or .toml file",
        path));
  }
}

}  // namespace plumbline::workflows
