#include "backends/manifest/source_files.hpp"

#include "support/hash.hpp"
#include "support/source/include_scanner.hpp"

namespace plumbline::backends {

namespace fs = std::filesystem;

std::vector<fs::path> list_source_files(const Manifest& manifest) {
  std::vector<fs::path> files = manifest.sources.files;
  for (const TomlTable& pass : manifest.table.get_or<std::vector<TomlTable>>("pass")) {
    for (const fs::path& file : pass.get_or<std::vector<fs::path>>("source")) {
      // A missing file is skipped here; the back end reports it with its line in the manifest.
      if (std::error_code ignored; fs::is_regular_file(file, ignored)) files.push_back(file);
    }
  }
  std::vector<fs::path> include_directories = manifest.sources.include_directories;
  include_directories.push_back(manifest.get_directory());
  files = collect_transitive_includes(files, include_directories);
  for (const fs::path library : manifest.sources.libraries) {
    if (library.is_absolute()) files.push_back(library);
  }
  if (manifest.library) files.push_back(*manifest.library);
  return files;
}

std::string compute_source_hash(const Manifest& manifest) {
  std::string hashes = hash_text(manifest.text);
  for (const fs::path& file : list_source_files(manifest)) hashes += hash_file(file);
  return hash_text(hashes);
}

}  // namespace plumbline::backends
