#include "backends/toolchain/compile.hpp"

#include <optional>
#include <set>
#include <utility>

#include "backends/toolchain/cache_key.hpp"
#include "backends/toolchain/compiler_driver.hpp"
#include "backends/toolchain/job_inputs.hpp"
#include "backends/toolchain/temporary_directory.hpp"
#include "support/installation.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

ScopedCompileHandler::Handler& get_compile_handler() {
  static ScopedCompileHandler::Handler handler = find_or_build_library;
  return handler;
}

/// Those of the compiler's `input_files` that the cache key does not cover, without duplicates.
std::vector<std::string> select_extra_inputs(const std::vector<std::string>& input_files,
                                             const CompileJob& job) {
  std::set<fs::path> covered_files;
  for (const fs::path& file : list_input_files(job)) covered_files.insert(fs::weakly_canonical(file));
  const std::string root = get_installation_root() / "";
  std::vector<std::string> extra_inputs;
  for (const std::string& file : input_files) {
    const bool is_new = covered_files.insert(fs::weakly_canonical(job.working_directory / file)).second;
    // The root, such as /usr, may also occur in the middle of a system header's path.
    if (is_new) extra_inputs.push_back(file.starts_with(root) ? make_relocatable_path(file) : file);
  }
  return extra_inputs;
}

}  // namespace

fs::path compile_library(const CompileJob& job) { return get_compile_handler()(job); }

fs::path find_or_build_library(const CompileJob& job) {
  const std::string key = compute_content_key(job);
  std::error_code ignored;
  for (const fs::path& directory : fs::directory_iterator(get_prebuilt_directory(), ignored)) {
    if (const auto artifact = BuildCache(directory).find_artifact(key, job.working_directory))
      return artifact->file;
  }
  return build_with_user_cache(job).file;
}

BuildArtifact build_with_user_cache(const CompileJob& job) {
  const std::string compiler_versions = query_compiler_versions(job);
  const BuildCache cache = open_user_cache();
  for (std::string key = compute_user_cache_key(job, compiler_versions);;) {
    if (const auto artifact = cache.find_artifact(key, job.working_directory)) return *artifact;
    cache.remove_expired_files();
    const TemporaryBuildDirectory build_directory(cache.get_directory());
    const CompilerOutput output = run_compiler(job, build_directory.get_path());
    const BuildArtifact artifact{output.library, select_extra_inputs(output.input_files, job)};
    // If a source changed during compilation, the artifact may not match the old key, so compile again.
    const std::string previous_key = std::exchange(key, compute_user_cache_key(job, compiler_versions));
    if (key == previous_key) return cache.add_artifact(key, job.working_directory, artifact);
  }
}

fs::path get_prebuilt_directory() { return get_library_directory() / "prebuilt"; }

ScopedCompileHandler::ScopedCompileHandler(Handler handler)
    : previous_handler_(std::exchange(get_compile_handler(), std::move(handler))) {}

ScopedCompileHandler::~ScopedCompileHandler() { get_compile_handler() = std::move(previous_handler_); }

}  // namespace plumbline::backends
