#include "backends/toolchain/build_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/installation.hpp"
#include "support/system_info.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view root_placeholder = "<root>/";
constexpr std::string_view entry_terminator = "end";  // The last line; a truncated entry lacks it.
constexpr std::size_t hash_length = 32;
constexpr std::uintmax_t max_artifact_bytes = std::uintmax_t{4} << 30U;
constexpr std::chrono::days max_unused_time{30};

void update_modification_time(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

/// Empty if none of the environment variables is set.
fs::path get_configured_cache_directory() {
  for (const auto& [variable, subdirectory] :
       {std::pair{"PLUMBLINE_CACHE", "compiled"}, std::pair{"XDG_CACHE_HOME", "plumbline/compiled"},
        std::pair{"HOME", ".cache/plumbline/compiled"}}) {
    const std::string value = get_environment_variable(variable, "");
    if (!value.empty()) return fs::absolute(value) / subdirectory;
  }
  return {};
}

bool create_writable_directory(const fs::path& directory) {
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  return fs::is_directory(directory, ignored) && access(directory.c_str(), W_OK | X_OK) == 0;
}

/// Returns false unless `directory` belongs to this user and has mode 0700. Code is loaded from the cache, so
/// no other user may be able to write to it.
bool create_private_directory(const fs::path& directory) {
  mkdir(directory.c_str(), S_IRWXU);
  struct stat status{};
  return lstat(directory.c_str(), &status) == 0 && status.st_mode == (S_IFDIR | S_IRWXU) &&
         status.st_uid == geteuid();
}

}  // namespace

std::optional<BuildArtifact> BuildCache::find_artifact(const std::string& key,
                                                       const fs::path& working_directory) const {
  const fs::path entry_path = directory_ / (key + ".entry");
  if (std::error_code ignored; !fs::is_regular_file(entry_path, ignored)) return std::nullopt;
  std::ifstream entry(entry_path);
  std::string line;
  const auto matches_line_hash = [&](const fs::path& file) {
    return line.size() >= hash_length && hash_file(file) == line.substr(0, hash_length);
  };
  std::getline(entry, line);
  BuildArtifact artifact{.file = directory_ / line};
  if (!matches_line_hash(artifact.file)) return std::nullopt;
  while (std::getline(entry, line) && line.size() > hash_length) {
    const std::string& input = artifact.extra_inputs.emplace_back(line.substr(hash_length + 1));
    if (!matches_line_hash(resolve_relocatable_path(input, working_directory))) return std::nullopt;
  }
  if (line != entry_terminator) return std::nullopt;
  update_modification_time(entry_path);
  update_modification_time(artifact.file);
  return artifact;
}

BuildArtifact BuildCache::add_artifact(const std::string& key, const fs::path& working_directory,
                                       const BuildArtifact& artifact) const {
  const std::string content = read_file(artifact.file, max_artifact_bytes);
  const std::string file_name = hash_text(content) + artifact.file.extension().string();
  write_file(directory_ / file_name, content);
  std::error_code ignored;
  fs::permissions(directory_ / file_name, fs::status(artifact.file).permissions(), ignored);

  std::string entry = file_name + "\n";
  for (const std::string& input : artifact.extra_inputs) {
    entry += fmt::format("{} {}\n", hash_file(resolve_relocatable_path(input, working_directory)), input);
  }
  write_file(directory_ / (key + ".entry"), fmt::format("{}{}\n", entry, entry_terminator));
  return {directory_ / file_name, artifact.extra_inputs};
}

void BuildCache::remove_expired_files() const {
  const auto cutoff_time = fs::file_time_type::clock::now() - max_unused_time;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(directory_, error)) {
    const bool is_cache_file = path.stem().string().size() == hash_length;
    if (is_cache_file && fs::last_write_time(path, error) < cutoff_time && !error) {
      fs::remove_all(path, error);
    }
  }
}

BuildCache open_user_cache() {
  const fs::path directory = get_configured_cache_directory();
  if (create_writable_directory(directory)) return BuildCache(directory);

  std::error_code error;
  const fs::path fallback = fs::temp_directory_path(error) / fmt::format("plumbline-cache-{}", geteuid());
  if (!error && create_private_directory(fallback)) return BuildCache(fallback);
  throw SystemError(fmt::format(
      "cannot write the compile cache {}; set PLUMBLINE_CACHE to a writable directory", directory.string()));
}

std::string make_relocatable_path(std::string path) {
  const std::string root = get_installation_root() / "";
  const std::size_t offset = path.find(root);
  return offset == std::string::npos ? path : path.replace(offset, root.size(), root_placeholder);
}

fs::path resolve_relocatable_path(const std::string& path, const fs::path& working_directory) {
  return path.starts_with(root_placeholder) ? get_installation_root() / path.substr(root_placeholder.size())
                                            : working_directory / path;
}

}  // namespace plumbline::backends
