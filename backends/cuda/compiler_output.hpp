#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

// Parsing of the diagnostics of GCC, the linker and nvcc, in the C locale.
namespace plumbline::backends::cuda {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> substrings);

/// The first line of `output` that reports an error, or all of `output` if there is none.
std::string find_first_error(std::string_view output);

struct MissingName {
  enum class Kind { header, library, identifier };

  Kind kind = Kind::identifier;
  std::string name;
  std::string scope;  ///< The namespace or class in which an identifier was looked up, if it was qualified.
};

/// Returns nothing unless `error_line` reports a missing header, library or identifier.
std::optional<MissingName> parse_missing_name(std::string_view error_line);

/// nvcc's first error as one line, without its source location and its advice to override the version check.
std::string summarize_nvcc_error(std::string_view output);

}  // namespace plumbline::backends::cuda
