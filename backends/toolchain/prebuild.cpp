#include "backends/toolchain/prebuild.hpp"

#include <mutex>

#include "backends/toolchain/cache_key.hpp"
#include "backends/toolchain/compile.hpp"
#include "backends/toolchain/job_inputs.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// Builds libraries into one kernel's prebuilt cache, and records their input files. It is thread-safe.
class Prebuilder {
 public:
  Prebuilder(const Manifest& manifest, PrebuildMode mode)
      : cache_(get_prebuilt_directory() / manifest.get_directory().filename()),
        mode_(mode),
        input_files_{manifest.path} {
    fs::remove_all(cache_.get_directory());
  }

  fs::path build_library(const CompileJob& job) {
    // Recorded first, so that a kernel that fails to compile is prebuilt again once a source changes.
    for (const fs::path& file : list_input_files(job)) add_input_file(file);
    CompileJob adjusted_job = job;
    if (mode_ == PrebuildMode::strict) adjusted_job.options.append_range(job.strict_options);
    BuildArtifact artifact = build_with_user_cache(adjusted_job);
    for (const std::string& input : artifact.extra_inputs) {
      add_input_file(resolve_relocatable_path(input, job.working_directory));
    }
    // An absolute path is outside the installed tree. The machine that runs the kernel may lack that header,
    // or have another version of it.
    std::erase_if(artifact.extra_inputs, [](const fs::path& input) { return input.is_absolute(); });
    return cache_.add_artifact(compute_content_key(job), job.working_directory, artifact).file;
  }

  const std::set<fs::path>& get_input_files() const { return input_files_; }

 private:
  void add_input_file(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    input_files_.insert(fs::weakly_canonical(file));
  }

  BuildCache cache_;
  PrebuildMode mode_;
  std::mutex mutex_;
  std::set<fs::path> input_files_;
};

template <class... Errors>
bool is_instance(const std::exception& error) {
  return (... || (dynamic_cast<const Errors*>(&error) != nullptr));
}

bool is_tolerated(const std::exception& error, PrebuildMode mode) {
  return mode == PrebuildMode::strict ? is_instance<MissingDependencyError>(error)
                                      : is_instance<UnavailableError, InputError, SimulatorError>(error);
}

std::string format_depfile_path(const fs::path& path) {
  const bool is_in_root = path.native().starts_with((get_installation_root() / "").native());
  const fs::path written_path = is_in_root ? path.lexically_relative(fs::current_path()) : path;
  std::string escaped;
  for (const char character : written_path.native()) {
    if (character == ' ' || character == '#') escaped += '\\';
    if (character == '$') escaped += '$';
    escaped += character;
  }
  return escaped;
}

}  // namespace

PrebuildResult prebuild_kernel(const Manifest& manifest, PrebuildMode mode,
                               const std::function<void(const Manifest&)>& compile_variants) {
  Prebuilder prebuilder(manifest, mode);
  const ScopedCompileHandler handler([&](const CompileJob& job) { return prebuilder.build_library(job); });
  PrebuildResult result;
  try {
    compile_variants(manifest);
  } catch (const std::exception& error) {
    if (!is_tolerated(error, mode)) throw;
    result.skip_reason = error.what();
  }
  result.input_files = prebuilder.get_input_files();
  return result;
}

std::string format_depfile(const fs::path& target, const std::set<fs::path>& input_files) {
  std::string rule = format_depfile_path(target) + ":";
  for (const fs::path& file : input_files) rule += " \\\n  " + format_depfile_path(file);
  return rule + "\n";
}

}  // namespace plumbline::backends
