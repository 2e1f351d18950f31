#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "backends/cuda/build.hpp"
#include "backends/cuda/compilers.hpp"
#include "backends/cuda/nvcc_flags.hpp"
#include "backends/toolchain/cache_key.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::cuda {
namespace {

/// Newer than the simulator's, so that a source which needs thread block clusters is unsupported, not
/// invalid.
constexpr int validation_architecture = 90;

constexpr const char* runtime_exports = R"(extern "C" int cudaFree(void*);
extern "C" int cudaGetLastError();
extern "C" __attribute__((visibility("default"))) int plumbline_take_last_error() { return cudaGetLastError(); }
extern "C" __attribute__((visibility("default"))) int plumbline_start_runtime() { return cudaFree(nullptr); }
)";

std::vector<int> list_prebuilt_architectures() { return {PLUMBLINE_CUDA_ARCHITECTURES}; }

/// The newest of `architectures` that is not newer than the GPU. The driver runs code for an older
/// architecture, if necessary by compiling its PTX.
std::optional<int> find_compatible_architecture(std::vector<int> architectures, int gpu_architecture) {
  std::erase_if(architectures, [=](int architecture) { return architecture > gpu_architecture; });
  return architectures.empty() ? std::nullopt : std::optional(std::ranges::max(architectures));
}

/// The GPU's own architecture, unless the GPU is newer than nvcc.
int select_target_architecture(const CompilerChoice& nvcc, int gpu_architecture) {
  const std::vector<int> architectures = list_nvcc_architectures(nvcc);
  if (architectures.empty()) return gpu_architecture;
  if (const auto target = find_compatible_architecture(architectures, gpu_architecture)) return *target;
  throw MissingDependencyError(
      fmt::format("nvcc does not support its architecture sm_{}; the oldest that it supports is sm_{}. Set "
                  "CUDACXX to the nvcc of an older CUDA toolkit",
                  gpu_architecture, std::ranges::min(architectures)));
}

CompileJob make_gpu_job(const BuildConfig& config, int architecture) {
  CompileJob job{.working_directory = config.directory,
                 .options = {"-Xcompiler=-fPIC", "-lineinfo"},
                 .sources = config.sources,
                 .generated_files = config.generated_files,
                 .link_options = {"-shared", "-Xlinker=-Bsymbolic"},
                 .strict_options = {"--Werror=all-warnings"}};
  job.generated_files["plumbline_runtime.cpp"] = runtime_exports;
  if (!config.calls_host_code) {
    job.options.emplace_back("-Xcompiler=-fvisibility=hidden,-ffunction-sections,-fdata-sections");
    job.link_options.emplace_back("-Xlinker=--gc-sections");
  }
  const std::vector<std::string>& flags = config.sources.flags;
  if (!has_flag(flags, {"-O", "--optimize"})) job.options.emplace_back("-O3");
  if (!has_flag(flags, {"-std", "--std"})) job.options.emplace_back("-std=c++20");
  if (!has_architecture_flag(flags)) job.options.push_back(fmt::format("-arch=sm_{}", architecture));
  return job;
}

CompilerChoice select_nvcc_for(const BuildConfig& config) {
  return has_host_compiler_flag(config.sources.flags) ? get_configured_nvcc() : select_nvcc();
}

std::optional<std::filesystem::path> find_prebuilt_library(const BuildConfig& config, int gpu_architecture) {
  const auto architecture = find_compatible_architecture(list_prebuilt_architectures(), gpu_architecture);
  if (!architecture) return std::nullopt;
  const auto artifact =
      BuildCache(get_prebuilt_directory() / config.directory.filename())
          .find_artifact(compute_content_key(make_gpu_job(config, *architecture)), config.directory);
  return artifact ? std::optional(artifact->file) : std::nullopt;
}

/// Whether nvcc builds an empty kernel for the architectures and the host compiler that `config` selects.
bool can_build_empty_kernel(const BuildConfig& config, int architecture) try {
  build_for_gpu({.directory = config.directory,
                 .sources = {.flags = extract_target_flags(config.sources.flags)},
                 .generated_files = {{"plumbline_empty.cu", "__global__ void do_nothing() {}\n"}}},
                architecture);
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace

std::filesystem::path build_for_gpu(const BuildConfig& config, int architecture) {
  const WatchdogPause pause;
  if (const auto library = find_prebuilt_library(config, architecture)) return *library;
  const CompilerChoice nvcc = select_nvcc_for(config);
  return compile_with_choice(make_gpu_job(config, select_target_architecture(nvcc, architecture)), nvcc);
}

bool validate_with_nvcc(const BuildConfig& config) {
  if (get_configured_nvcc().error) return false;
  BuildConfig validated_config = config;
  // The driver's library may be absent on a machine without a GPU.
  std::erase(validated_config.sources.libraries, "cuda");
  std::erase(validated_config.sources.flags, "-lcuda");
  try {
    build_for_gpu(validated_config, validation_architecture);
    return true;
  } catch (const MissingDependencyError&) {
    return false;
  } catch (const InputError&) {
    if (can_build_empty_kernel(config, validation_architecture)) throw;
    return false;
  }
}

void build_for_prebuilt_architectures(const BuildConfig& config) {
  const WatchdogPause pause;
  for (const int architecture : list_prebuilt_architectures()) {
    compile_with_choice(make_gpu_job(config, architecture), select_nvcc_for(config));
  }
}

}  // namespace plumbline::backends::cuda
