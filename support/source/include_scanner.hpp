#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The dependencies of a source file. Scanning the text needs no compiler, so it provides the cache key. The
// compiler's dependency file then adds what a scan cannot find, such as a header that a macro names.
// Conditional directives are not evaluated, and any bytes are accepted.
namespace plumbline {

/// A preprocessor directive outside comments and string literals. The views point into the source.
struct Directive {
  std::size_t line = 0;
  std::string_view name;         ///< The token after the `#`.
  std::string_view argument;     ///< The token after the name; empty if the line has none.
  std::string_view header_name;  ///< The text between the delimiters of an #include; otherwise empty.
};

/// Returns the directives that start in the first `scan_length` bytes. Only a line feed ends a line.
std::vector<Directive> scan_directives(std::string_view source,
                                       std::size_t scan_length = std::string_view::npos);

/// The directory of `including_file`, followed by `include_directories`.
std::vector<std::filesystem::path> list_search_directories(
    const std::filesystem::path& including_file, std::span<const std::filesystem::path> include_directories);

/// Every existing file that an #include directive may refer to, in search order. Empty for other directives.
std::vector<std::filesystem::path> resolve_include(const Directive& directive,
                                                   std::span<const std::filesystem::path> search_directories);

/// The results of resolve_include for all directives in `source`.
std::vector<std::filesystem::path> find_included_files(
    std::string_view source, const std::vector<std::filesystem::path>& search_directories);

/// Returns `files`, followed by every file that they include directly or indirectly, without duplicates.
std::vector<std::filesystem::path> collect_transitive_includes(
    const std::vector<std::filesystem::path>& files,
    const std::vector<std::filesystem::path>& include_directories);

/// Returns the prerequisites of a Make rule, as written by a compiler's -MMD option.
std::vector<std::string> parse_make_prerequisites(std::string_view make_rule);

}  // namespace plumbline
