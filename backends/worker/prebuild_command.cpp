#include "backends/worker/prebuild_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "backends/toolchain/prebuild.hpp"
#include "backends/worker/worker_executable.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// Returns only if the running executable already is `worker`.
void switch_to_worker(const fs::path& worker, std::span<char*> arguments) {
  if (fs::equivalent(worker, "/proc/self/exe")) return;
  execv(worker.c_str(), arguments.data());
  throw SystemError(
      fmt::format("cannot start {}: {}", worker.string(), std::generic_category().message(errno)));
}

}  // namespace

void run_prebuild_command(std::span<char*> arguments,
                          const std::function<void(const Manifest&)>& compile_variants) {
  const auto mode = arguments.size() == 6 ? parse_enum<PrebuildMode>(arguments[3]) : std::nullopt;
  if (!mode) throw InputError("usage: prebuild MANIFEST strict|lenient STAMP BACKEND_STAMP_DIRECTORY");
  const Manifest manifest = read_manifest(arguments[2]);
  const fs::path stamp = arguments[4];
  const BackendKind kind = select_backend(manifest);
  const fs::path backend_stamp = fs::path(arguments[5]) / fmt::format("{}.stamp", kind);

  PrebuildResult result{.input_files = {manifest.path}};
  // An optional back end that was not built has no worker, and its kernels are skipped at run time.
  if (const fs::path worker = get_worker_path(kind); fs::exists(worker)) {
    switch_to_worker(worker, arguments);
    if (compile_variants) result = prebuild_kernel(manifest, *mode, compile_variants);
  }
  if (!result.skip_reason.empty()) fmt::print("{} is not prebuilt: {}\n", manifest.name, result.skip_reason);
  if (fs::exists(backend_stamp)) result.input_files.insert(fs::canonical(backend_stamp));
  write_file(stamp.string() + ".d", format_depfile(fs::weakly_canonical(stamp), result.input_files));
}

}  // namespace plumbline::backends
