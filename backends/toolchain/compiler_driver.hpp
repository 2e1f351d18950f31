#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/toolchain/compile_job.hpp"

// Compiler invocation, without caching. The functions that take a job throw MissingDependencyError if one
// of its compilers is not installed.
namespace plumbline::backends {

/// $CXX, or else c++.
std::string get_cxx_compiler();

/// Splits a compiler with arguments, such as "ccache g++", at spaces, unless all of it names a program.
std::vector<std::string> split_compiler_command(const std::string& compiler);

/// The path of a library that is installed with `compiler`. Empty if either of the two is not installed.
std::optional<std::filesystem::path> find_compiler_library(const std::string& compiler,
                                                           const std::string& file_name);

struct CompilerOutput {
  std::filesystem::path library;

  /// The sources and headers that the compiler read outside the build directory. Each is absolute
  /// or relative to the job's working directory.
  std::vector<std::string> input_files;
};

/// The command and the --version output of each of the job's compilers, concatenated.
std::string query_compiler_versions(const CompileJob& job);

/// Compiles and links in `build_directory`. Throws InputError with the compiler's output, or SystemError if
/// the compiler is killed or runs out of memory or disk space.
CompilerOutput run_compiler(const CompileJob& job, const std::filesystem::path& build_directory);

}  // namespace plumbline::backends
