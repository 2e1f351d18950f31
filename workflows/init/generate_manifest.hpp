#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Generation of a manifest from a kernel's source. Inferred values are marked CHECK, and values that could
// not be inferred are "?".
namespace plumbline::workflows {

struct ManifestRequest {
  std::filesystem::path source_path;
  std::vector<std::string> entries;  ///< The kernel functions to call, in order; empty for all.
};

/// Returns the manifest for `source_text`. It refers to the source as request.source_path, and reads no file.
/// Throws InputError if the source defines no kernel.
std::string generate_manifest(std::string_view source_text, const ManifestRequest& request);

struct GeneratedManifest {
  std::filesystem::path path;
  std::string text;
};

/// Reads the source and writes its manifest to `output_path`. The default is kernel.toml or, if that exists,
/// the source's file name with the extension .toml. Throws InputError instead of replacing a file.
GeneratedManifest create_manifest_file(ManifestRequest request,
                                       const std::optional<std::filesystem::path>& output_path);

}  // namespace plumbline::workflows
