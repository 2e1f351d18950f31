#include "backends/toolchain/compiler_driver.hpp"

#include <fmt/core.h>

#include <iterator>
#include <set>
#include <sstream>

#include "backends/toolchain/job_inputs.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/source/include_scanner.hpp"
#include "support/subprocess.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr ProcessLimits compiler_limits{.timeout_seconds = 900, .max_output_bytes = 16384};
constexpr std::size_t max_intermediate_file_bytes = std::size_t{256} << 20U;

Arguments parse_compiler_command(const std::string& compiler) {
  Arguments command = split_compiler_command(compiler);
  if (const auto path = command.empty() ? std::nullopt : find_program(command[0])) {
    command[0] = *path;  // The compiler runs in another working directory.
    return command;
  }
  throw MissingDependencyError(
      fmt::format("the kernel must be compiled, but the compiler '{}' was not found", compiler));
}

/// Makes a path near `working_directory` relative. The compiler's messages then name files as the manifest
/// does, and the library does not contain the absolute path.
std::string make_path_argument(const fs::path& path, const fs::path& working_directory) {
  const std::string relative_path = path.lexically_relative(working_directory);
  if (relative_path.empty() || relative_path.starts_with("../..")) return path;
  const bool resembles_option = relative_path.starts_with('-') || relative_path.starts_with('@');
  return resembles_option ? "./" + relative_path : relative_path;
}

/// A compiler has the same exit status for these failures as for an error in the source. It runs with
/// LC_ALL=C, so its output is not localized.
bool reports_resource_exhaustion(const std::string& output) {
  return output.contains("No space left on device") || output.contains("Disk quota exceeded") ||
         output.contains("Killed signal") || output.contains("out of memory");
}

class CompilerDriver {
 public:
  CompilerDriver(const CompileJob& job, const fs::path& build_directory)
      : job_(job), build_directory_(build_directory) {}

  /// Returns the paths of those that must be compiled.
  std::vector<fs::path> write_generated_files() const {
    std::vector<fs::path> sources;
    for (const auto& [name, text] : job_.generated_files) {
      write_file(build_directory_ / name, text);
      if (name.ends_with(".c") || name.ends_with(".cpp") || name.ends_with(".cu")) {
        sources.push_back(build_directory_ / name);
      }
    }
    return sources;
  }

  /// Returns the files that the compiler read, as in CompilerOutput::input_files.
  std::vector<std::string> compile_source(const fs::path& source, const std::string& object) const {
    const std::string input =
        is_generated(source) ? source.string() : make_path_argument(source, job_.working_directory);
    const std::string depfile = object + ".d";
    const auto run_with_arguments = [&](const Arguments& arguments) {
      Arguments command = make_compile_command(source);
      command.append_range(arguments);
      run_command(command, "compile " + source.filename().string());
    };
    if (job_.translate_source && source.extension() == ".cu") {
      const std::string preprocessed = object + ".ii";
      run_with_arguments({"-MD", "-MF", depfile, "-o", preprocessed, "-x", "c++", "-E", input});
      write_file(preprocessed, job_.translate_source(read_file(preprocessed, max_intermediate_file_bytes)));
      run_with_arguments({"-o", object, "-c", preprocessed});
    } else {
      run_with_arguments({"-MD", "-MF", depfile, "-o", object, "-c", input});
    }
    if (!fs::exists(depfile)) return {};
    std::vector<std::string> input_files =
        parse_make_prerequisites(read_file(depfile, max_intermediate_file_bytes));
    std::erase_if(input_files, [&](const std::string& file) {
      return is_generated(file) || !fs::is_regular_file(job_.working_directory / file);
    });
    return input_files;
  }

  void link_library(const Arguments& objects, const fs::path& library) const {
    Arguments command = parse_compiler_command(job_.compiler);
    if (!job_.omits_options_from_link) command.append_range(job_.options);
    command.append_range(objects);
    command.append_range(job_.archives);
    command.append_range(job_.sources.flags);
    command.append_range(make_library_arguments(job_));
    for (const fs::path& file : find_linked_files(job_)) {
      if (file.filename().string().contains(".so")) {
        command.insert(command.end(), {"-Xlinker", "-rpath", "-Xlinker", file.parent_path()});
      }
    }
    command.append_range(job_.link_options);
    command.insert(command.end(), {"-o", library});
    run_command(command, "link the kernel");
  }

 private:
  bool is_generated(const std::string& path) const { return path.starts_with(build_directory_.string()); }

  Arguments make_compile_command(const fs::path& source) const {
    const auto entry = job_.language_compilers.find(source.extension());
    const LanguageCompiler language =
        entry != job_.language_compilers.end() ? entry->second : LanguageCompiler{job_.compiler};
    Arguments command = parse_compiler_command(language.compiler);
    command.append_range(job_.options);
    command.append_range(language.options);
    if (!language.module_directory_option.empty()) {
      command.push_back(language.module_directory_option + build_directory_.string());
    }
    command.push_back("-I" + build_directory_.string());
    for (const fs::path& directory : job_.sources.include_directories) {
      command.push_back("-I" + make_path_argument(directory, job_.working_directory));
    }
    if (job_.includes_working_directory) command.emplace_back("-I.");
    command.push_back("-I" + get_public_include_directory().string());
    for (const fs::path& directory : job_.system_include_directories) {
      command.insert(command.end(), {"-isystem", directory});
    }
    for (const std::string& define : job_.sources.defines) command.push_back("-D" + define);
    command.append_range(job_.sources.flags);
    return command;
  }

  /// `action` completes the error message "cannot ...".
  void run_command(const Arguments& command, const std::string& action) const {
    const ProcessResult result = run_process({.arguments = command,
                                              .environment = {{"TMPDIR", build_directory_}, {"LC_ALL", "C"}},
                                              .working_directory = job_.working_directory},
                                             compiler_limits);
    if (result.exit_status == 0) return;
    const std::string output = result.standard_output + result.standard_error;
    std::string message =
        fmt::format("cannot {} in {}:\n{}", action, job_.working_directory.string(), output);
    message.erase(message.find_last_not_of('\n') + 1);
    if (result.signal != 0) {
      throw SystemError(fmt::format("{}\nthe compiler was terminated by signal {}", message, result.signal));
    }
    if (reports_resource_exhaustion(output)) throw SystemError(message);
    throw InputError(message);
  }

  const CompileJob& job_;
  const fs::path& build_directory_;
};

}  // namespace

std::string get_cxx_compiler() { return get_environment_variable("CXX", "c++"); }

std::vector<std::string> split_compiler_command(const std::string& compiler) {
  if (find_program(compiler)) return {compiler};
  std::istringstream stream(compiler);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<fs::path> find_compiler_library(const std::string& compiler, const std::string& file_name) {
  ProcessCommand command{.arguments = split_compiler_command(compiler)};
  if (command.arguments.empty() || !find_program(command.arguments[0])) return std::nullopt;
  command.arguments.push_back("-print-file-name=" + file_name);
  // The compiler prints `file_name` unchanged if it does not find the file.
  const fs::path path = get_first_line(run_process(command, compiler_limits).standard_output);
  std::error_code ignored;
  return path.is_absolute() && fs::is_regular_file(path, ignored) ? std::optional(path) : std::nullopt;
}

std::string query_compiler_versions(const CompileJob& job) {
  std::set<std::string> compilers{job.compiler};
  for (const auto& [extension, language] : job.language_compilers) compilers.insert(language.compiler);
  std::string versions;
  for (const std::string& compiler : compilers) {
    ProcessCommand command{.arguments = parse_compiler_command(compiler), .environment = {{"LC_ALL", "C"}}};
    command.arguments.emplace_back("--version");
    versions += compiler + run_process(command, compiler_limits).standard_output;
  }
  return versions;
}

CompilerOutput run_compiler(const CompileJob& job, const fs::path& build_directory) {
  const CompilerDriver driver(job, build_directory);
  std::vector<fs::path> sources = job.sources.files;
  sources.append_range(driver.write_generated_files());
  CompilerOutput output{.library = build_directory / "kernel.so"};
  Arguments objects;
  for (const fs::path& source : sources) {
    objects.push_back(build_directory / fmt::format("unit-{}.o", objects.size()));
    output.input_files.append_range(driver.compile_source(source, objects.back()));
  }
  driver.link_library(objects, output.library);
  return output;
}

}  // namespace plumbline::backends
