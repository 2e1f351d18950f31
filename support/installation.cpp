#include "support/installation.hpp"

#include "support/errors.hpp"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

fs::path& get_root_override() {
  static fs::path root;
  return root;
}

fs::path find_root_above_executable() {
  const fs::path executable = fs::read_symlink("/proc/self/exe");
  for (fs::path directory = executable; directory.has_relative_path();) {
    directory = directory.parent_path();
    if (fs::is_directory(directory / "share/plumbline")) return directory;
  }
  throw SystemError("no parent directory of " + executable.string() +
                    " contains share/plumbline; move the installed tree as a whole");
}

}  // namespace

void set_installation_root(const fs::path& root) { get_root_override() = root; }

fs::path get_installation_root() {
  if (!get_root_override().empty()) return get_root_override();
  static const fs::path default_root = find_root_above_executable();
  return default_root;
}

}  // namespace plumbline
