#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/manifest/backend_kind.hpp"
#include "model/contract.hpp"
#include "support/toml/reader.hpp"

// Kernel manifests; docs/manifest.md describes the format. Every error is an InputError.
namespace plumbline::backends {

/// The build inputs that a manifest of any kind can list. Paths are absolute and exist.
struct Sources {
  std::vector<std::filesystem::path> files;  ///< The files listed under the keys `source` and `sources`.
  std::vector<std::filesystem::path> include_directories;
  std::vector<std::string> defines;    ///< Macro definitions: "NAME" or "NAME=VALUE".
  std::vector<std::string> flags;      ///< Compiler and linker flags.
  std::vector<std::string> libraries;  ///< Library names such as "hwy", or file paths.
};

struct Manifest {
  std::filesystem::path path;  ///< The absolute path of the manifest file.
  std::string text;
  std::string name;
  std::string description;
  BackendKind kind = BackendKind::plugin;
  Contract contract;
  Sources sources;
  std::optional<std::filesystem::path> library;  ///< The path of a plugin library that the user has prebuilt.
  std::optional<double> timeout_seconds;         ///< Overrides BackendTraits::base_timeout_seconds.

  /// The parsed file. A plugin may have only the keys above. Any other back end reads its additional keys and
  /// calls reject_unknown_keys before it selects a device.
  TomlTable table;

  std::filesystem::path get_directory() const { return path.parent_path(); }
};

/// `path` is used in error messages and to resolve relative paths.
Manifest parse_manifest(std::string_view text, const std::filesystem::path& path);
Manifest read_manifest(const std::filesystem::path& path);

/// Reads and validates a [contract] table of a manifest, a baseline or a replay file.
Contract read_contract(const TomlTable& table);

/// The manifests of the bundled kernels, sorted by name.
std::vector<Manifest> list_bundled_manifests();

/// `name_or_path` is a bundled kernel's name, a manifest's path, or a directory that contains kernel.toml.
Manifest find_manifest(const std::string& name_or_path);

/// The back end whose worker runs the kernel: manifest.kind, unless the kernel is a plugin and one of its
/// sources has another back end's plugin_source_extension.
BackendKind select_backend(const Manifest& manifest);

}  // namespace plumbline::backends
