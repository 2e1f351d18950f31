#include "backends/toolchain/cache_key.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "backends/toolchain/build_cache.hpp"
#include "backends/toolchain/job_inputs.hpp"
#include "support/hash.hpp"
#include "support/system_info.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

constexpr int key_format_version = 3;

/// Appends one line of NUL-terminated fields to the text that is hashed.
void append_fields(std::string& key_text, const std::vector<std::string>& fields) {
  for (const std::string& field : fields) {
    key_text += make_relocatable_path(field) + '\0';
    // The meaning of an option such as -march=native depends on the CPU.
    if (field.starts_with('-') && field.ends_with("native")) key_text += get_cpu_name() + get_cpu_features();
  }
  key_text += '\n';
}

void append_settings(std::string& key_text, const CompileJob& job) {
  const Sources& sources = job.sources;
  key_text += fmt::format("{} {} {}\n", key_format_version, job.omits_options_from_link, job.translator_hash);
  for (const auto& arguments :
       {job.options, job.link_options, sources.defines, sources.flags, sources.libraries}) {
    append_fields(key_text, arguments);
  }
  for (const auto& [extension, language] : job.language_compilers) append_fields(key_text, language.options);
  for (const fs::path& file : sources.files) append_fields(key_text, {file.filename()});
  for (const fs::path& directory : sources.include_directories) {
    const std::string relative_path = directory.lexically_relative(job.working_directory);
    append_fields(key_text, {relative_path.starts_with("../..") ? directory.string() : relative_path});
  }
}

void append_file_hashes(std::string& key_text, const CompileJob& job) {
  for (const auto& [name, text] : job.generated_files) append_fields(key_text, {name, hash_text(text)});
  for (const fs::path& file : scan_source_files(job)) {
    append_fields(key_text, {file.filename(), hash_file(file)});
  }
  for (const fs::path& file : find_linked_files(job)) append_fields(key_text, {file, hash_file(file)});
  for (const fs::path& file : job.archives) append_fields(key_text, {hash_file(file)});
  for (const fs::path& directory : job.system_include_directories) {
    for (const fs::path& file : list_files_recursively(directory)) {
      append_fields(key_text, {file.lexically_relative(directory), hash_file(file)});
    }
  }
}

}  // namespace

std::string compute_content_key(const CompileJob& job) {
  std::string key_text;
  append_settings(key_text, job);
  append_file_hashes(key_text, job);
  return hash_text(key_text);
}

std::string compute_user_cache_key(const CompileJob& job, const std::string& compiler_versions) {
  std::string key_text = compute_content_key(job) + compiler_versions;
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                               "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    if (const char* value = std::getenv(variable)) key_text += fmt::format("\n{}={}", variable, value);
  }
  for (const fs::path& archive : find_installed_archives(job)) key_text += hash_file(archive);
  return hash_text(key_text);
}

}  // namespace plumbline::backends
