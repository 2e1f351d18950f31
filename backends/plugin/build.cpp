#include "backends/plugin/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/toolchain/compile.hpp"
#include "backends/toolchain/compiler_driver.hpp"
#include "support/errors.hpp"
#include "support/system_info.hpp"

namespace plumbline::backends {
namespace {

/// The compiler of the last language in this order that a plugin uses also links it.
enum class SourceLanguage { c, cxx, fortran };

SourceLanguage detect_language(const std::filesystem::path& source, const Manifest& manifest) {
  const auto has_extension = [&](std::initializer_list<const char*> extensions) {
    return std::ranges::contains(extensions, source.extension().string());
  };
  if (has_extension({".c"})) return SourceLanguage::c;
  if (has_extension({".cpp", ".cc", ".cxx", ".c++", ".C"})) return SourceLanguage::cxx;
  if (has_extension({".f90", ".F90", ".f95", ".F95", ".f03", ".F03", ".f08", ".F08", ".f", ".F"})) {
    return SourceLanguage::fortran;
  }
  throw InputError(fmt::format(
      "{}: source = \"{}\"; expected a C, C++, CUDA or Fortran file for a plugin. Build it yourself "
      "and set library, or change kind",
      manifest.path.string(), source.filename().string()));
}

/// With -I instead of -iquote, a user's math.h or an executable named "random" would shadow a standard
/// header.
LanguageCompiler select_compiler(SourceLanguage language) {
  if (language == SourceLanguage::c) {
    return {get_environment_variable("CC", "cc"), {"-iquote.", "-Werror=implicit-function-declaration"}};
  }
  if (language == SourceLanguage::cxx) return {get_cxx_compiler(), {"-iquote.", "-std=gnu++20"}};
  return {.compiler = get_environment_variable("FC", "gfortran"),
          .options = {"-cpp"},
          .module_directory_option = "-J"};
}

}  // namespace

CompileJob make_plugin_job(const Manifest& manifest) {
  // -Bsymbolic prevents a kernel's own step() or gamma() from binding to the C library's.
  CompileJob job{.working_directory = manifest.get_directory(),
                 .options = {"-O2", "-fPIC", "-fopenmp", "-pthread"},
                 .sources = manifest.sources,
                 .includes_working_directory = false,
                 .link_options = {"-shared", "-Wl,-Bsymbolic", "-lm"}};
  std::vector<SourceLanguage> languages;
  for (const std::filesystem::path& source : manifest.sources.files) {
    const SourceLanguage language = languages.emplace_back(detect_language(source, manifest));
    job.language_compilers[source.extension()] = select_compiler(language);
  }
  const SourceLanguage link_language = std::ranges::max(languages);
  job.compiler = select_compiler(link_language).compiler;
  if (link_language == SourceLanguage::fortran && std::ranges::contains(languages, SourceLanguage::cxx)) {
    job.link_options.emplace_back("-lstdc++");
  }
  return job;
}

std::filesystem::path build_plugin(const Manifest& manifest) {
  return manifest.library ? *manifest.library : compile_library(make_plugin_job(manifest));
}

}  // namespace plumbline::backends
