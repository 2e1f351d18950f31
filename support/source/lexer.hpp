#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A lexer for C, C++, CUDA, OpenCL C and GLSL. It does not preprocess, and it accepts any bytes.
namespace plumbline {

constexpr std::size_t max_source_bytes = std::size_t{16} << 20U;

/// Returns the file's text without a byte order mark, with normalized line endings and a final line feed.
/// Throws InputError if the file is unreadable, too large, encoded as UTF-16 or contains a NUL byte.
std::string read_source(const std::filesystem::path& path);

/// Replaces each carriage return that is not followed by a line feed with a line feed, as compilers do.
std::string normalize_line_endings(std::string_view source);

struct Token {
  std::string_view text;  ///< An identifier, a literal or an operator. It points into the source.
  std::size_t line = 1;
  bool in_directive = false;  ///< The token is a `#` or follows one on the same logical line.
};

/// Reads tokens one at a time, skipping whitespace and comments. The source must outlive the tokens.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : remaining_(source) {}

  /// Returns nothing at the end of the source.
  std::optional<Token> read_token();

 private:
  std::string_view remaining_;
  std::size_t line_ = 1;
  bool in_directive_ = false;
};

std::vector<Token> tokenize_source(std::string_view source);

constexpr bool is_decimal_digit(char character) { return character >= '0' && character <= '9'; }

constexpr bool is_identifier_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         is_decimal_digit(character) || character == '_';
}

/// Keywords count as identifiers.
constexpr bool is_identifier(std::string_view token) {
  return !token.empty() && is_identifier_character(token[0]) && !is_decimal_digit(token[0]);
}

using TokenSet = std::initializer_list<std::string_view>;

inline bool is_any_of(std::string_view token, TokenSet candidates) {
  return std::ranges::contains(candidates, token);
}

}  // namespace plumbline
