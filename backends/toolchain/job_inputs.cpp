#include "backends/toolchain/job_inputs.hpp"

#include "support/installation.hpp"
#include "support/source/include_scanner.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

/// The job's linker arguments, with -Wl, lists expanded and each -L and -l joined to its value.
Arguments normalize_linker_arguments(const CompileJob& job) {
  constexpr std::string_view list_prefix = "-Wl,";
  Arguments arguments = job.sources.flags;
  arguments.append_range(job.link_options);
  arguments.append_range(make_library_arguments(job));
  Arguments normalized;
  for (const std::string& argument : arguments) {
    const Arguments parts = argument.starts_with(list_prefix)
                                ? split_text(argument.substr(list_prefix.size()), ',')
                                : Arguments{argument};
    for (const std::string& part : parts) {
      const bool is_value = !normalized.empty() && (normalized.back() == "-L" || normalized.back() == "-l");
      if (!is_value) normalized.emplace_back();
      normalized.back() += part;
    }
  }
  return normalized;
}

bool is_existing_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// The files in `directory` that the -l options in `arguments` refer to.
std::vector<fs::path> find_libraries(const Arguments& arguments, const fs::path& directory,
                                     const char* extension) {
  std::vector<fs::path> libraries;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with("-l")) continue;
    const std::string file_name =
        argument.starts_with("-l:") ? argument.substr(3) : "lib" + argument.substr(2) + extension;
    if (is_existing_file(directory / file_name)) libraries.push_back(directory / file_name);
  }
  return libraries;
}

}  // namespace

fs::path get_public_include_directory() { return get_data_directory() / "include"; }

std::vector<fs::path> scan_source_files(const CompileJob& job) {
  std::vector<fs::path> include_directories = job.sources.include_directories;
  include_directories.insert(include_directories.end(),
                             {job.working_directory, get_public_include_directory()});
  std::vector<fs::path> files = job.sources.files;
  for (const auto& [name, text] : job.generated_files)
    files.append_range(find_included_files(text, include_directories));
  return collect_transitive_includes(files, include_directories);
}

Arguments make_library_arguments(const CompileJob& job) {
  Arguments arguments;
  for (const std::string& library : job.sources.libraries) {
    arguments.push_back(library.starts_with('/') || library.starts_with('-') ? library : "-l" + library);
  }
  return arguments;
}

std::vector<fs::path> find_linked_files(const CompileJob& job) {
  const Arguments arguments = normalize_linker_arguments(job);
  std::vector<fs::path> files;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("-L")) {
      for (const char* extension : {".a", ".so"}) {
        files.append_range(find_libraries(arguments, job.working_directory / argument.substr(2), extension));
      }
    } else if (!argument.starts_with('-') && is_existing_file(job.working_directory / argument)) {
      files.push_back(job.working_directory / argument);
    }
  }
  return files;
}

std::vector<fs::path> find_installed_archives(const CompileJob& job) {
  const Arguments arguments = normalize_linker_arguments(job);
  const std::string search_path = get_environment_variable("LIBRARY_PATH", "") + ":/usr/local/lib";
  std::vector<fs::path> archives;
  for (const std::string& directory : split_text(search_path, ':')) {
    archives.append_range(find_libraries(arguments, job.working_directory / directory, ".a"));
  }
  return archives;
}

std::set<fs::path> list_files_recursively(const fs::path& directory) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  return files;
}

std::vector<fs::path> list_input_files(const CompileJob& job) {
  std::vector<fs::path> files = scan_source_files(job);
  files.append_range(find_linked_files(job));
  files.append_range(job.archives);
  for (const fs::path& directory : job.system_include_directories)
    files.append_range(list_files_recursively(directory));
  return files;
}

}  // namespace plumbline::backends
