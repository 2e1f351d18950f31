#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "backends/manifest/manifest.hpp"

// Builds shared libraries from CUDA sources, through the build cache. Each library exports its own
// cudaGetLastError as `int plumbline_take_last_error()`.
namespace plumbline::backends::cuda {

#ifdef __x86_64__
inline constexpr bool is_simulator_supported = true;
#else
inline constexpr bool is_simulator_supported = false;
#endif

struct BuildConfig {
  std::filesystem::path directory;                     ///< The compiler's working directory.
  Sources sources;                                     ///< Its flags are nvcc's.
  std::map<std::string, std::string> generated_files;  ///< Contents by file name.

  /// If false, the host code may have undefined references or use features that the simulator does not
  /// support, and only symbols with default visibility are exported.
  bool calls_host_code = true;
};

enum class RaceDetection { disabled, enabled };

/// Throws InputError for an invalid source, UnsupportedFeatureError for a valid one that the simulator cannot
/// compile, SimulatorError if the simulator itself does not build, and MissingDependencyError without GCC.
std::filesystem::path build_for_simulator(const BuildConfig& config, RaceDetection race_detection);

/// Builds for a GPU of the given architecture. The library also exports `int plumbline_start_runtime()`,
/// which initializes the CUDA runtime and returns its status. Throws InputError, or MissingDependencyError
/// without an nvcc that supports the GPU and a host compiler.
std::filesystem::path build_for_gpu(const BuildConfig& config, int architecture);

/// Throws InputError if nvcc rejects the source. Returns false if nvcc is not usable.
bool validate_with_nvcc(const BuildConfig& config);

/// Builds for each GPU architecture in the CMake variable PLUMBLINE_CUDA_ARCHITECTURES.
void build_for_prebuilt_architectures(const BuildConfig& config);

/// Builds for the simulator, with and without race detection, and for the prebuilt architectures. If nvcc is
/// not usable, it prints the reason and omits the latter.
void build_all_variants(const BuildConfig& config);

/// Contains the simulator's headers and the bridge headers.
std::filesystem::path get_cuda_data_directory();

/// The bridge headers, in the form of BuildConfig::generated_files.
std::map<std::string, std::string> read_bridge_headers();

}  // namespace plumbline::backends::cuda
