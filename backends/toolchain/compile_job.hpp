#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backends/manifest/manifest.hpp"

namespace plumbline::backends {

/// The compiler for the sources of one language.
struct LanguageCompiler {
  std::string compiler;
  std::vector<std::string> options;  ///< Passed after CompileJob::options.

  /// The option that redirects module files, which a Fortran compiler would otherwise write next to the
  /// user's sources. The build directory is appended to it. Empty if the language has none.
  std::string module_directory_option;
};

/// The description of one shared library to compile and link.
struct CompileJob {
  /// A program name or path, optionally with arguments. It must accept GCC's -c, -I, -D and -MD.
  std::string compiler;
  std::filesystem::path
      working_directory;             ///< The compiler's working directory, which is that of the manifest.
  std::vector<std::string> options;  ///< Passed before sources.flags, so that the user's flags override them.
  Sources sources;                   ///< The directory of plumbline/kernel.h is always on the include path.

  bool includes_working_directory = true;  ///< Adds `-I.`.

  /// File contents by file name. They are written to the build directory, which is first on the include path,
  /// and those named *.c, *.cpp or *.cu are compiled. Their own includes are resolved in
  /// sources.include_directories.
  std::map<std::string, std::string> generated_files;

  std::vector<std::string> link_options;  ///< Passed last, and only to the link step.

  /// Added to `options` when a bundled kernel is prebuilt in strict mode.
  std::vector<std::string> strict_options = {"-Wall", "-Wextra", "-Werror"};

  /// If set, each .cu source is preprocessed as C++, passed through this function and then compiled.
  std::function<std::string(std::string_view)> translate_source;
  std::string translator_hash;  ///< Part of the cache key. It must change whenever `translate_source` does.

  // The cache key covers the contents of these files, but not their paths.
  std::vector<std::filesystem::path> system_include_directories;  ///< Directories for -isystem.
  std::vector<std::filesystem::path> archives;                    ///< Linked after the objects.

  /// Overrides `compiler` for compiling, but not for linking, by source extension.
  std::map<std::string, LanguageCompiler> language_compilers;

  /// Omits `options` from the link step, so -shared must be in link_options. With -fsanitize=thread this
  /// instruments the code without linking the sanitizer's runtime library.
  bool omits_options_from_link = false;
};

}  // namespace plumbline::backends
