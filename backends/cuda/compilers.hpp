#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/toolchain/compile.hpp"

// Selection of the compilers for CUDA sources. The choice is expressed in CompileJob::compiler alone, which
// is not part of the key of a prebuilt kernel.
namespace plumbline::backends::cuda {

struct CompilerChoice {
  std::string command;               ///< For CompileJob::compiler.
  std::optional<std::string> error;  ///< Set if no usable compiler was found: the reason and the remedy.
};

/// $CUDACXX, or else nvcc, with the host compiler that it is configured to use.
CompilerChoice get_configured_nvcc();

/// Like get_configured_nvcc, but if nvcc rejects that host compiler, the command has -ccbin with the first
/// g++ in PATH that it accepts. A successful search is cached on disk.
CompilerChoice select_nvcc();

/// The architectures for which `nvcc` generates code, such as 90 for sm_90. Empty if it does not list them.
std::vector<int> list_nvcc_architectures(const CompilerChoice& nvcc);

/// The toolchain's C++ compiler if it is GCC 12 or later, and otherwise the first such g++ in PATH.
CompilerChoice select_simulator_compiler();

/// Calls compile_library(). A prebuilt kernel needs no compiler, so `compiler.error` is thrown, as
/// MissingDependencyError, only if that call fails.
std::filesystem::path compile_with_choice(CompileJob job, const CompilerChoice& compiler);

}  // namespace plumbline::backends::cuda
