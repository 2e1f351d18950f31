#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace plumbline::backends {

struct BuildArtifact {
  std::filesystem::path file;

  /// Input files that the cache key does not cover, such as system headers and a header that a macro names.
  /// A file in the installed tree is named by make_relocatable_path.
  std::vector<std::string> extra_inputs;
};

/// A directory of compiled kernels. The file KEY.entry names an artifact and lists the hashes of its extra
/// inputs. An artifact's name is the hash of its content, and files are written atomically. So concurrent
/// runs need no lock, and a corrupt file is only a cache miss.
///
/// Relative paths of extra inputs are resolved against `working_directory`.
class BuildCache {
 public:
  explicit BuildCache(std::filesystem::path directory) : directory_(std::move(directory)) {}

  std::optional<BuildArtifact> find_artifact(const std::string& key,
                                             const std::filesystem::path& working_directory) const;

  /// Returns the stored copy. Throws SystemError.
  BuildArtifact add_artifact(const std::string& key, const std::filesystem::path& working_directory,
                             const BuildArtifact& artifact) const;

  /// Removes the files that have not been used for 30 days.
  void remove_expired_files() const;

  const std::filesystem::path& get_directory() const { return directory_; }

 private:
  std::filesystem::path directory_;
};

/// The cache in $PLUMBLINE_CACHE, or else $XDG_CACHE_HOME/plumbline, or else ~/.cache/plumbline. If that is
/// not writable, it is a private temporary directory. Throws SystemError.
BuildCache open_user_cache();

/// Replaces the installation root in `path` by a placeholder, so that the result stays valid when the
/// installed tree is moved. `path` may be part of a compiler option.
std::string make_relocatable_path(std::string path);

/// The inverse of make_relocatable_path. A relative `path` is resolved against `working_directory`.
std::filesystem::path resolve_relocatable_path(const std::string& path,
                                               const std::filesystem::path& working_directory);

}  // namespace plumbline::backends
