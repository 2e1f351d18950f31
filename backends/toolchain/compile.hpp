#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "backends/toolchain/build_cache.hpp"
#include "backends/toolchain/compile_job.hpp"

// Compilation on demand, cached by content. The build stores the libraries of the bundled kernels in the
// prebuilt directory, so that they run without a compiler.
namespace plumbline::backends {

/// Returns the path of the job's shared library. It calls the current ScopedCompileHandler's function, or
/// else find_or_build_library. Throws InputError with the compiler's output, MissingDependencyError if the
/// compiler is not installed, or SystemError.
std::filesystem::path compile_library(const CompileJob& job);

/// Looks in the prebuilt directory, and then calls build_with_user_cache.
std::filesystem::path find_or_build_library(const CompileJob& job);

/// Runs the compiler unless the user's cache has the artifact.
BuildArtifact build_with_user_cache(const CompileJob& job);

/// It contains one BuildCache per bundled kernel.
std::filesystem::path get_prebuilt_directory();

/// Routes every thread's calls of compile_library() to `handler` during this object's lifetime. A worker uses
/// it to pause its watchdog during compilation, and to prebuild a kernel.
class ScopedCompileHandler {
 public:
  using Handler = std::function<std::filesystem::path(const CompileJob&)>;

  explicit ScopedCompileHandler(Handler handler);
  ~ScopedCompileHandler();
  ScopedCompileHandler(const ScopedCompileHandler&) = delete;
  ScopedCompileHandler& operator=(const ScopedCompileHandler&) = delete;

 private:
  Handler previous_handler_;
};

}  // namespace plumbline::backends
