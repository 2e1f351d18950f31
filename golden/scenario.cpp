#include "golden/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "golden/format.hpp"
#include "golden/index.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/parallel.hpp"

namespace plumbline::golden {

std::filesystem::path get_bundled_directory() { return get_data_directory() / "golden"; }

Scenario load_scenario(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_file_bytes);
  try {
    Scenario scenario = parse_scenario(text);
    if (scenario.name != path.stem()) {
      throw InputError(
          fmt::format("name = {}; expected the file's name, {}", scenario.name, path.stem().string()));
    }
    return scenario;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::vector<Scenario> load_directory(const std::filesystem::path& directory) {
  const std::vector<std::string> names(std::from_range, require_index(directory).names);
  std::vector<Scenario> loaded(names.size());
  parallel_for(names.size(),
               [&](std::size_t i) { loaded[i] = load_scenario(get_scenario_path(directory, names[i])); });
  std::ranges::stable_sort(loaded, {}, [](const Scenario& scenario) { return scenario.bodies.size(); });
  return loaded;
}

}  // namespace plumbline::golden
