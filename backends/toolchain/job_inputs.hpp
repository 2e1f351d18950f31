#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "backends/toolchain/compile_job.hpp"

// The input files of a CompileJob, found without running a compiler.
namespace plumbline::backends {

/// The directory that contains plumbline/kernel.h.
std::filesystem::path get_public_include_directory();

/// The job's sources, and the non-system headers that the #include lines of these and of its generated files
/// name, recursively.
std::vector<std::filesystem::path> scan_source_files(const CompileJob& job);

/// The linker arguments for sources.libraries: a path or option unchanged, and -lNAME for a name.
std::vector<std::string> make_library_arguments(const CompileJob& job);

/// The libraries that the job links by path or finds through its own -L flags.
std::vector<std::filesystem::path> find_linked_files(const CompileJob& job);

/// The static libraries that the job links by name from $LIBRARY_PATH or /usr/local/lib.
std::vector<std::filesystem::path> find_installed_archives(const CompileJob& job);

/// The regular files in `directory` and its subdirectories.
std::set<std::filesystem::path> list_files_recursively(const std::filesystem::path& directory);

/// Every file whose content compute_content_key covers.
std::vector<std::filesystem::path> list_input_files(const CompileJob& job);

}  // namespace plumbline::backends
