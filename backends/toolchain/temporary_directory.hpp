#pragma once

#include <filesystem>
#include <string>

namespace plumbline::backends {

/// A new directory for a compiler's intermediate files. The destructor removes it.
class TemporaryBuildDirectory {
 public:
  /// Throws SystemError.
  explicit TemporaryBuildDirectory(const std::filesystem::path& cache_directory);
  ~TemporaryBuildDirectory();
  TemporaryBuildDirectory(const TemporaryBuildDirectory&) = delete;
  TemporaryBuildDirectory& operator=(const TemporaryBuildDirectory&) = delete;

  std::filesystem::path get_path() const { return path_; }

  /// Removes the directories of all instances, and blocks every later constructor and destructor forever.
  /// Call it, from any thread, immediately before killing the process.
  static void remove_all_before_exit();

 private:
  std::string path_;
};

}  // namespace plumbline::backends
