#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backends/manifest/manifest.hpp"

namespace plumbline::backends {

/// The kernel's sources, the non-system headers that they include, and the libraries that it names by path.
/// The manifest itself is not listed.
std::vector<std::filesystem::path> list_source_files(const Manifest& manifest);

/// A hash of the contents of the manifest and of list_source_files(manifest). It is independent of their
/// paths.
std::string compute_source_hash(const Manifest& manifest);

}  // namespace plumbline::backends
