#include "backends/cuda/compilers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "backends/cuda/compiler_output.hpp"
#include "backends/cuda/nvcc_flags.hpp"
#include "backends/toolchain/build_cache.hpp"
#include "backends/toolchain/compiler_driver.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/subprocess.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::backends::cuda {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

/// The first version with -ftrivial-auto-var-init, and the oldest whose libstdc++ the simulator's runtime
/// supports.
constexpr int min_simulator_gcc_version = 12;

/// The versions that are tried first as nvcc's host compiler, in descending order. CUDA 13.0 rejects GCC 16.
constexpr int max_preferred_gcc_version = 15;
constexpr int min_preferred_gcc_version = 11;

constexpr ProcessLimits probe_limits{.timeout_seconds = 120, .max_output_bytes = 65536};

bool is_installed(const std::string& compiler) {
  const Command command = split_compiler_command(compiler);
  return !command.empty() && find_program(command.front());
}

ProcessResult run_probe(Command command, std::initializer_list<const char*> arguments) {
  command.append_range(arguments);
  return run_process({.arguments = command, .environment = {{"LC_ALL", "C"}}}, probe_limits);
}

bool is_gcc_driver_name(std::string_view name) {
  return name == "g++" || (name.starts_with("g++-") && parse_number<double>(name.substr(4)).has_value());
}

/// The paths of g++-15 ... g++-11 in PATH, followed by every other g++ and g++-VERSION.
std::vector<std::string> list_gcc_drivers() {
  std::vector<std::string> drivers;
  for (int version = max_preferred_gcc_version; version >= min_preferred_gcc_version; --version) {
    if (const auto path = find_program(fmt::format("g++-{}", version))) drivers.push_back(*path);
  }
  for (const std::string& directory : split_text(get_environment_variable("PATH", ""), ':')) {
    std::error_code ignored;
    std::set<fs::path> sorted_paths;
    for (const fs::path& path : fs::directory_iterator(directory, ignored)) {
      if (is_gcc_driver_name(path.filename().string())) sorted_paths.insert(path);
    }
    for (const fs::path& path : sorted_paths) {
      // Directories are compared canonically (/bin may be /usr/bin), but files are not: all may link to
      // ccache.
      const auto is_same_driver = [&](const fs::path& driver) {
        return driver.filename() == path.filename() &&
               fs::equivalent(driver.parent_path(), directory, ignored);
      };
      if (std::ranges::any_of(drivers, is_same_driver)) continue;
      if (const auto executable = find_program(path)) drivers.push_back(*executable);
    }
  }
  return drivers;
}

/// nvcc includes cuda_runtime.h in every source, and that header checks the host compiler's version.
ProcessResult preprocess_empty_source(const Command& nvcc) {
  return run_probe(nvcc, {"-x", "cu", "-E", "/dev/null"});
}

/// The file name is a hash of everything that can change the search's result.
fs::path get_search_cache_path(const Command& nvcc, const std::vector<std::string>& drivers) {
  std::string key = join_strings(nvcc, " ") + run_probe(nvcc, {"--version"}).standard_output;
  for (const char* name : {"PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    key += fmt::format("\n{}={}", name, get_environment_variable(name, ""));
  }
  if (find_program("gcc")) key += run_probe({"gcc"}, {"--version"}).standard_output;
  for (const std::string& driver : drivers)
    key += driver + run_probe({driver}, {"--version"}).standard_output;
  return open_user_cache().get_directory() / (hash_text(key) + ".nvcc");
}

CompilerChoice search_host_compiler(const Command& nvcc, const std::vector<std::string>& drivers) {
  const ProcessResult default_result = preprocess_empty_source(nvcc);
  if (default_result.exit_status == 0) return {join_strings(nvcc, " ")};
  for (const std::string& driver : drivers) {
    Command command = remove_host_compiler_flag(nvcc);
    command.append_range(Command{"-ccbin", driver});
    if (preprocess_empty_source(command).exit_status == 0) return {join_strings(command, " ")};
  }
  return {join_strings(nvcc, " "),
          fmt::format("nvcc rejects its host compiler ({}), and PATH has no g++ that it accepts; install a "
                      "supported version, such as the package g++-12",
                      summarize_nvcc_error(default_result.standard_error))};
}

/// Clang and Intel's and NVIDIA's compilers also define __GNUC__.
bool can_compile_simulator(const std::string& compiler) {
  if (!is_installed(compiler)) return false;
  const std::string macros =
      run_probe(split_compiler_command(compiler), {"-x", "c++", "-dM", "-E", "/dev/null"}).standard_output;
  constexpr std::string_view version_definition = "#define __GNUC__ ";
  const std::size_t offset = macros.find(version_definition);
  if (offset == std::string::npos || contains_any(macros, {"__clang__", "__INTEL_COMPILER", "__NVCOMPILER"}))
    return false;
  std::string_view version = std::string_view(macros).substr(offset + version_definition.size());
  return consume_number<int>(version) >= min_simulator_gcc_version;
}

}  // namespace

CompilerChoice get_configured_nvcc() {
  const std::string command = get_environment_variable("CUDACXX", "nvcc");
  if (is_installed(command)) return {command};
  return {
      command,
      fmt::format("the CUDA compiler '{}' was not found; install the CUDA toolkit or set CUDACXX", command)};
}

// A SystemError, such as an unwritable cache, is deferred too. If the kernel is not prebuilt,
// compile_library() throws it.
CompilerChoice select_nvcc() try {
  CompilerChoice configured_nvcc = get_configured_nvcc();
  if (configured_nvcc.error) return configured_nvcc;
  const Command nvcc = split_compiler_command(configured_nvcc.command);
  const std::vector<std::string> drivers = list_gcc_drivers();
  const fs::path cache_path = get_search_cache_path(nvcc, drivers);
  if (fs::is_regular_file(cache_path)) {
    const std::string command = read_file(cache_path, probe_limits.max_output_bytes);
    if (is_installed(command)) return {command};
  }
  CompilerChoice choice = search_host_compiler(nvcc, drivers);
  if (!choice.error) write_file(cache_path, choice.command);
  return choice;
} catch (const SystemError& error) {
  return {get_configured_nvcc().command, error.what()};
}

std::vector<int> list_nvcc_architectures(const CompilerChoice& nvcc) {
  std::vector<int> architectures;
  if (nvcc.error) return architectures;
  constexpr std::string_view prefix = "sm_";
  for (const std::string& line :
       split_lines(run_probe(split_compiler_command(nvcc.command), {"--list-gpu-code"}).standard_output)) {
    if (!line.starts_with(prefix)) continue;
    if (const auto architecture = parse_number<int>(line.substr(prefix.size())))
      architectures.push_back(*architecture);
  }
  return architectures;
}

CompilerChoice select_simulator_compiler() {
  const std::string configured_compiler = get_cxx_compiler();
  if (can_compile_simulator(configured_compiler)) return {configured_compiler};
  for (const std::string& driver : list_gcc_drivers()) {
    if (can_compile_simulator(driver)) return {driver};
  }
  return {"g++",
          fmt::format("the CUDA simulator requires GCC {} or later, and neither '{}' nor any g++ in PATH is "
                      "one; install the package g++ or set CXX",
                      min_simulator_gcc_version, configured_compiler)};
}

fs::path compile_with_choice(CompileJob job, const CompilerChoice& compiler) {
  job.compiler = compiler.command;
  if (!compiler.error) return compile_library(job);
  try {
    return compile_library(job);
  } catch (const InputError&) {
    throw MissingDependencyError(*compiler.error);
  } catch (const UnavailableError&) {
    throw MissingDependencyError(*compiler.error);
  }
}

}  // namespace plumbline::backends::cuda
