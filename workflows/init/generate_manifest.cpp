#include "workflows/init/generate_manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "backends/device/buffer_config.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/toml/writer.hpp"
#include "workflows/init/manifest_tables.hpp"

namespace plumbline::workflows {
namespace {

namespace fs = std::filesystem;
using backends::BackendKind;

/// Lower than max_source_bytes, because each declaration may need a pass over the whole source.
constexpr std::size_t max_parsed_source_bytes = std::size_t{2} << 20U;

struct SourceFormat {
  BackendKind kind;
  std::vector<std::string_view> marker_tokens;  ///< Any one of them identifies the format.
  std::vector<std::string_view> extensions;     ///< Used only if no format's marker occurs.
  SourceDeclarations (*parse_declarations)(const TokenSequence&) = nullptr;  ///< Null for a plugin.

  bool has_marker_in(const TokenSequence& tokens) const {
    return std::ranges::find_first_of(tokens, marker_tokens, {}, &Token::text) != tokens.end();
  }
};

const SourceFormat& detect_source_format(const TokenSequence& tokens, const fs::path& source_path) {
  // In order of precedence: a plugin may contain CUDA kernels.
  static const std::array<SourceFormat, 4> formats{{
      {BackendKind::plugin,
       {"plumbline_forces", "plumbline_step"},
       {".c", ".cc", ".cpp", ".cxx", ".f90", ".so"}},
      {BackendKind::cuda, {"__global__"}, {}, parse_cuda_declarations},
      {BackendKind::glsl, {"local_size_x", "gl_GlobalInvocationID"}, {}, parse_glsl_declarations},
      {BackendKind::opencl, {"__kernel", "get_global_id"}, {".cl"}, parse_opencl_declarations},
  }};
  for (const SourceFormat& format : formats) {
    if (format.has_marker_in(tokens)) return format;
  }
  for (const SourceFormat& format : formats) {
    if (std::ranges::contains(format.extensions, source_path.extension().string())) return format;
  }
  throw InputError(
      fmt::format("{} contains no OpenCL or CUDA kernel, compute shader or plumbline_forces function",
                  source_path.string()));
}

/// Returns the kernels that request.entries names, in that order, or all kernels if it is empty.
std::vector<DeclaredKernel> select_kernels(const std::vector<DeclaredKernel>& kernels,
                                           const ManifestRequest& request) {
  const std::string source_name = request.source_path.string();
  std::vector<DeclaredKernel> selected_kernels;
  for (const std::string& entry : request.entries) {
    const auto kernel = std::ranges::find(kernels, entry, &DeclaredKernel::name);
    if (kernel == kernels.end()) throw InputError(fmt::format("{} has no kernel '{}'", source_name, entry));
    selected_kernels.push_back(*kernel);
  }
  if (request.entries.empty()) selected_kernels = kernels;
  if (selected_kernels.empty()) throw InputError(fmt::format("{} defines no kernel function", source_name));
  for (const DeclaredKernel& kernel : selected_kernels) {
    if (kernel.parameters.size() <= backends::device::max_buffer_count) continue;
    throw InputError(fmt::format("{} has a kernel with {} parameters; expected at most {}", source_name,
                                 kernel.parameters.size(), backends::device::max_buffer_count));
  }
  return selected_kernels;
}

bool is_shared_library(const fs::path& path) { return path.extension() == ".so"; }

/// An empty regular file does not count, because a shell creates one for an output redirection.
bool is_occupied(const fs::path& path) {
  return fs::exists(path) && !(fs::is_regular_file(path) && fs::is_empty(path));
}

fs::path choose_default_output_path(const fs::path& source_path) {
  const fs::path path = "kernel.toml";
  return is_occupied(path) ? source_path.filename().replace_extension(".toml") : path;
}

}  // namespace

std::string generate_manifest(std::string_view source_text, const ManifestRequest& request) {
  const fs::path& source_path = request.source_path;
  if (source_text.size() > max_parsed_source_bytes) {
    throw InputError(fmt::format("{} has {} bytes; expected at most {}", source_path.string(),
                                 source_text.size(), max_parsed_source_bytes));
  }
  const TokenSequence tokens(source_text);
  const SourceFormat& format = detect_source_format(tokens, source_path);
  const bool is_plugin = format.parse_declarations == nullptr;
  const bool is_library = is_plugin && is_shared_library(source_path);
  std::string manifest = fmt::format(
      "# Generated from the source's declarations; docs/manifest.md describes every key.\n"
      "# Review each line marked CHECK, and replace each question mark.\n"
      "name = {}\nkind = \"{}\"\n{} = {}\n",
      format_toml_string(source_path.stem().string()), format.kind, is_library ? "library" : "source",
      format_toml_string(source_path.string()));
  if (is_plugin) {
    if (!is_library && !format.has_marker_in(tokens)) {
      manifest += "# CHECK: the source must define plumbline_forces; see plumbline/kernel.h.\n";
    }
    return manifest + format_plugin_tables(tokens);
  }
  SourceDeclarations declarations = format.parse_declarations(tokens);
  declarations.kernels = select_kernels(declarations.kernels, request);
  return manifest + format_device_tables(tokens, declarations, backends::get_language(format.kind));
}

GeneratedManifest create_manifest_file(ManifestRequest request, const std::optional<fs::path>& output_path) {
  const bool is_binary = is_shared_library(request.source_path) && fs::exists(request.source_path);
  const std::string source_text = is_binary ? "" : read_source(request.source_path);
  const fs::path path = output_path ? *output_path : choose_default_output_path(request.source_path);
  if (is_occupied(path)) {
    throw InputError(
        fmt::format("{} already exists; remove it, or choose another file with --out", path.string()));
  }
  request.source_path = fs::proximate(request.source_path, fs::absolute(path).parent_path());
  GeneratedManifest manifest{.path = path, .text = generate_manifest(source_text, request)};
  write_file(manifest.path, manifest.text);
  return manifest;
}

}  // namespace plumbline::workflows
