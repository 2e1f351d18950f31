#include <fmt/core.h>

#include <vector>

#include "backends/cuda/build.hpp"
#include "backends/cuda/compiler_output.hpp"
#include "backends/cuda/compilers.hpp"
#include "backends/cuda/nvcc_flags.hpp"
#include "backends/cuda/toolkit_names.hpp"
#include "backends/toolchain/compile.hpp"
#include "backends/worker/server.hpp"
#include "simulators/cuda/translator/translate.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"

namespace plumbline::backends::cuda {
namespace {

using Options = std::vector<std::string>;

/// Uses all of the simulator's headers, the bridge, the translator and the runtime.
constexpr const char* self_test_source = R"(#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <plumbline_bridge.cuh>
__global__ void copy_index(unsigned* output) {
  __shared__ unsigned index;
  index = threadIdx.x;
  __syncthreads();
  *output = index;
}
plumbline_bridge::Entry make_self_test_entry() { return plumbline_bridge::make_entry<0>(copy_index); }
)";

const CompilerChoice& get_simulator_compiler() {
  static const CompilerChoice compiler = select_simulator_compiler();
  return compiler;
}

/// These affect only the speed. Options are part of the cache key, so a processor without the instructions
/// never loads a library that uses them.
Options get_instruction_set_options() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi")) {
    return {"-mavx2", "-mfma", "-mbmi"};
  }
#endif
  return {};
}

Options make_compiler_options(RaceDetection race_detection) {
  Options options{"-std=gnu++20", "-fPIC", "-include", "cuda_runtime.h"};
  options.append_range(Options{"-fno-semantic-interposition", "-fno-stack-protector"});
  // Without contraction, results are bitwise identical on every processor.
  options.append_range(Options{"-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"});
  // nvcc accepts type punning, narrowing, its own pragmas and compound assignments to volatile objects.
  options.append_range(
      Options{"-fno-strict-aliasing", "-Wno-narrowing", "-Wno-unknown-pragmas", "-Wno-volatile"});
  // `__device__` and similar keywords expand to attributes that only the translator knows.
  options.emplace_back("-Wno-attributes");
  // Both variants of a library are loaded into one process, and must not share their static variables.
  options.emplace_back("-fno-gnu-unique");
  // Prevents line markers inside statements in the preprocessed source.
  options.emplace_back("-ftrack-macro-expansion=0");
  options.append_range(get_instruction_set_options());
  if (race_detection == RaceDetection::enabled) {
    options.append_range(Options{"-O1", "-g1", "-fsanitize=thread,alignment",
                                 "--param=tsan-distinguish-volatile=1",
                                 "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"});
    // GCC does not instrument the code into which it expands these. As calls, they reach the simulator.
    options.append_range(Options{"-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset"});
  } else {
    // An uninitialized local variable gets a huge value instead of the stack's previous contents.
    options.append_range(Options{"-O3", "-ftrivial-auto-var-init=pattern"});
  }
  return options;
}

CompileJob make_simulator_job(const BuildConfig& config, RaceDetection race_detection) {
  CompileJob job{.working_directory = config.directory,
                 .options = make_compiler_options(race_detection),
                 .sources = config.sources,
                 .generated_files = config.generated_files,
                 .link_options = {"-shared", "-Wl,-Bsymbolic", "-Wl,--no-undefined", "-pthread"},
                 .translate_source = simulators::cuda::translate_source,
                 .translator_hash = PLUMBLINE_TRANSLATOR_HASH,
                 .system_include_directories = {get_cuda_data_directory() / "simulator"},
                 .archives = {get_library_directory() / "cuda-simulator.o"},
                 .omits_options_from_link = true};
  job.sources.flags = extract_host_flags(job.sources.flags);
  if (!config.calls_host_code) {
    job.options.append_range(Options{"-fvisibility=hidden", "-ffunction-sections", "-fdata-sections"});
    job.link_options.emplace_back("-Wl,--gc-sections");
  }
  std::erase_if(job.sources.libraries,
                [](const std::string& name) { return name == "cuda" || name.starts_with("cudart"); });
  return job;
}

/// Throws SimulatorError if even a trivial kernel does not build.
void run_simulator_self_test(RaceDetection race_detection) {
  BuildConfig config{.directory = get_cuda_data_directory(), .generated_files = read_bridge_headers()};
  config.generated_files["plumbline_self_test.cu"] = self_test_source;
  CompileJob job = make_simulator_job(config, race_detection);
  // A result that was prebuilt with another compiler must not satisfy the test.
  job.translator_hash += get_simulator_compiler().command;
  try {
    compile_with_choice(job, get_simulator_compiler());
  } catch (const InputError& error) {
    throw SimulatorError(
        fmt::format("the CUDA simulator cannot build a trivial kernel with '{}', so Plumbline's "
                    "installation or that compiler is broken: {}",
                    get_simulator_compiler().command, error.what()));
  }
}

/// Builds with the bodies of all host functions removed.
std::filesystem::path build_without_host_code(const BuildConfig& config, RaceDetection race_detection) {
  CompileJob job = make_simulator_job(config, race_detection);
  job.translate_source = simulators::cuda::translate_device_code;
  job.system_include_directories.push_back(get_cuda_data_directory() / "host-stubs");
  return compile_with_choice(job, get_simulator_compiler());
}

/// Handles a source that did not compile. If nvcc is usable, it decides whether the source is valid CUDA.
/// Otherwise the errors of each build must be about names of the toolkit.
std::filesystem::path recover_from_compile_error(const BuildConfig& config, RaceDetection race_detection,
                                                 const InputError& error) {
  run_simulator_self_test(race_detection);
  const bool is_validated = validate_with_nvcc(config);
  if (!is_validated && !reports_only_missing_toolkit_names(error.what())) throw InputError(error.what());
  try {
    if (!config.calls_host_code) return build_without_host_code(config, race_detection);
  } catch (const InputError& device_code_error) {
    if (!is_validated && !reports_only_missing_toolkit_names(device_code_error.what())) throw;
  }
  throw UnsupportedFeatureError("the CUDA simulator does not support a feature that the source uses: " +
                                find_first_error(error.what()));
}

}  // namespace

std::filesystem::path build_for_simulator(const BuildConfig& config, RaceDetection race_detection) {
  if (!is_simulator_supported) throw MissingDependencyError("the CUDA simulator is available only on x86-64");
  const WatchdogPause pause;
  std::filesystem::path library;
  try {
    library = compile_with_choice(make_simulator_job(config, race_detection), get_simulator_compiler());
  } catch (const InputError& error) {
    return recover_from_compile_error(config, race_detection, error);
  }
  // GCC accepts sources that are not valid CUDA. A build with race detection follows another build of the
  // same source, and a prebuilt kernel was validated when it was built.
  const bool is_prebuilt = library.parent_path().parent_path() == get_prebuilt_directory();
  if (race_detection == RaceDetection::disabled && !is_prebuilt) validate_with_nvcc(config);
  return library;
}

}  // namespace plumbline::backends::cuda
