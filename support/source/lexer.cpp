#include "support/source/lexer.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text_decoding.hpp"

namespace plumbline {
namespace {

/// The length of `text` up to and including the first `terminator` at or after `start`, or of all of `text`.
std::size_t measure_through_terminator(std::string_view text, std::string_view terminator,
                                       std::size_t start) {
  const std::size_t index = text.find(terminator, start);
  return index == std::string_view::npos ? text.size() : index + terminator.size();
}

/// The length of the whitespace character, comment or line continuation that starts `text`, or 0.
std::size_t measure_whitespace(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return measure_through_terminator(text, "*/", 2);
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

/// The length of the raw string literal that starts `text`, or 0.
std::size_t measure_raw_string(std::string_view text) {
  constexpr std::size_t max_delimiter_length = 16;
  if (!text.starts_with("R\"")) return 0;
  const std::size_t delimiter_length = text.substr(2, max_delimiter_length + 1).find('(');
  if (delimiter_length == std::string_view::npos) return 0;
  return measure_through_terminator(text, fmt::format("){}\"", text.substr(2, delimiter_length)), 2);
}

std::size_t measure_number(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char character = text[length];
    const bool is_exponent_sign =
        (character == '-' || character == '+') && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!is_identifier_character(character) && character != '.' && character != '\'' && !is_exponent_sign)
      break;
  }
  return length;
}

/// An unterminated string or character literal ends before the line feed.
std::size_t measure_quoted_literal(std::string_view text) {
  const char quote = text[0];
  std::size_t length = 1;
  while (length < text.size() && text[length] != quote && text[length] != '\n') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return length >= text.size() ? text.size() : length + (text[length] == quote ? 1 : 0);
}

/// `<<`, `>>` and `->` are two tokens each, so that angle brackets can be matched.
std::size_t measure_operator(std::string_view text) {
  if (text.size() < 2) return 1;
  if (text.starts_with("<<=") || text.starts_with(">>=")) return 3;
  if (text[1] == '=' && std::string_view("+-*/%&|^=!<>").contains(text[0])) return 2;
  return text[1] == text[0] && std::string_view("+-&|:").contains(text[0]) ? 2 : 1;
}

std::size_t measure_token(std::string_view text) {
  if (is_decimal_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_decimal_digit(text[1]))) {
    return measure_number(text);
  }
  if (const std::size_t length = measure_raw_string(text)) return length;
  if (is_identifier(text)) return std::ranges::find_if_not(text, is_identifier_character) - text.begin();
  return text[0] == '"' || text[0] == '\'' ? measure_quoted_literal(text) : measure_operator(text);
}

}  // namespace

std::string read_source(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, max_source_bytes);
  std::string source = normalize_line_endings(decode_text(bytes, path.string()));
  // Drivers take the source as a C string, so they would ignore everything after a NUL.
  if (const std::size_t offset = bytes.find('\0'); offset != std::string::npos) {
    throw InputError(fmt::format("{}: byte {} is NUL; expected a text file", path.string(), offset));
  }
  if (!source.ends_with('\n')) source += '\n';
  return source;
}

std::string normalize_line_endings(std::string_view source) {
  std::string text(source);
  for (std::size_t index = text.find('\r'); index != std::string::npos; index = text.find('\r', index + 1)) {
    if (text[index + 1] != '\n') text[index] = '\n';
  }
  return text;
}

std::optional<Token> Lexer::read_token() {
  while (!remaining_.empty()) {
    const std::size_t whitespace_length = measure_whitespace(remaining_);
    const std::string_view text =
        remaining_.substr(0, whitespace_length != 0 ? whitespace_length : measure_token(remaining_));
    const std::size_t first_line = line_;
    remaining_.remove_prefix(text.size());
    line_ += std::ranges::count(text, '\n');
    if (text[0] == '#') in_directive_ = true;
    if (text[0] == '\n') in_directive_ = false;
    if (whitespace_length == 0) return Token{text, first_line, in_directive_};
  }
  return std::nullopt;
}

std::vector<Token> tokenize_source(std::string_view source) {
  std::vector<Token> tokens;
  Lexer lexer(source);
  while (const std::optional<Token> token = lexer.read_token()) tokens.push_back(*token);
  return tokens;
}

}  // namespace plumbline
