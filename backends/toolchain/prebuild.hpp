#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>

#include "backends/manifest/manifest.hpp"

// Compilation of a bundled kernel into the prebuilt directory, as a step of Plumbline's own build.
namespace plumbline::backends {

enum class PrebuildMode {
  /// A kernel that this machine's compilers reject is skipped, so that the other kernels are still built.
  lenient,

  /// Adds CompileJob::strict_options. A kernel is skipped only after a MissingDependencyError.
  strict,
};
constexpr auto list_enum_names(PrebuildMode) { return std::array{"lenient", "strict"}; }

struct PrebuildResult {
  std::set<std::filesystem::path> input_files;  ///< The manifest and the inputs of every attempted job.
  std::string skip_reason;                      ///< Empty unless the kernel was skipped.
};

/// Calls compile_variants(manifest), and replaces the kernel's prebuilt libraries by the results of its calls
/// of compile_library(). Rethrows any error that `mode` does not tolerate.
PrebuildResult prebuild_kernel(const Manifest& manifest, PrebuildMode mode,
                               const std::function<void(const Manifest&)>& compile_variants);

/// A Makefile rule for CMake's DEPFILE. Paths in the installation root are written relative to the current
/// directory, so that they match the build system's own names even if it reaches the tree through a symbolic
/// link.
std::string format_depfile(const std::filesystem::path& target,
                           const std::set<std::filesystem::path>& input_files);

}  // namespace plumbline::backends
