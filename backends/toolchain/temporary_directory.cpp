#include "backends/toolchain/temporary_directory.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <set>

#include "support/errors.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// It has the length of a hash, so BuildCache::remove_expired_files removes a directory that a killed worker
/// left behind.
constexpr const char* name_template = "temporary-build-directory-XXXXXX";

std::mutex registry_mutex;
std::set<std::string> registered_directories;

/// Retries, because a compiler that is still running may create or remove files concurrently.
void remove_directory(const fs::path& directory) {
  constexpr int max_attempt_count = 10;
  std::error_code ignored;
  for (int attempt = 0; attempt < max_attempt_count && fs::exists(directory, ignored); ++attempt) {
    fs::remove_all(directory, ignored);
  }
}

}  // namespace

TemporaryBuildDirectory::TemporaryBuildDirectory(const fs::path& cache_directory)
    : path_(cache_directory / name_template) {
  const std::scoped_lock lock(registry_mutex);
  if (mkdtemp(path_.data()) == nullptr) {
    throw SystemError(fmt::format("cannot create a directory in {}: {}", cache_directory.string(),
                                  std::generic_category().message(errno)));
  }
  registered_directories.insert(path_);
}

TemporaryBuildDirectory::~TemporaryBuildDirectory() {
  const std::scoped_lock lock(registry_mutex);
  remove_directory(path_);
  registered_directories.erase(path_);
}

void TemporaryBuildDirectory::remove_all_before_exit() {
  registry_mutex.lock();
  for (const std::string& directory : registered_directories) remove_directory(directory);
}

}  // namespace plumbline::backends
