#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plumbline::simulators::gen {

struct Token {
  enum class Kind { identifier, number, punctuation, end_of_file };

  Kind kind = Kind::end_of_file;
  std::string_view text;
  unsigned line = 1;
  unsigned column = 1;
};

struct Literal {
  bool is_float = false;
  std::int64_t written_value = 0;  ///< For an integer, the value in the source: from -2^31 to 2^32 - 1.
  std::uint32_t bits = 0;
};

/// The integers from `min` to `max`, both inclusive.
struct IntegerRange {
  unsigned min;
  unsigned max;
};

/// A lexer with one token of lookahead. Every error is an InputError that starts with FILE:LINE:COLUMN. A
/// `description` parameter names the expected token in the error message.
class TokenStream {
 public:
  TokenStream(std::string_view source, std::string file_name);

  const Token& peek_token() const { return next_token_; }
  bool is_next_token(std::string_view text) const { return next_token_.text == text; }
  Token consume_token();

  /// Consumes the next token if it equals `text`.
  bool accept_token(std::string_view text);
  void expect_token(std::string_view text);
  Token expect_identifier(std::string_view description);

  bool is_literal_next() const { return next_token_.kind == Token::Kind::number || is_next_token("-"); }
  Literal parse_literal();
  unsigned parse_integer(std::string_view description, IntegerRange range);

  [[noreturn]] void throw_error(const Token& location, std::string_view message) const;
  [[noreturn]] void throw_unexpected_token(std::string_view description) const;

 private:
  void skip_whitespace_and_comments();
  void skip_characters(std::size_t character_count);
  Token scan_token();

  std::string file_name_;
  std::string_view remaining_text_;
  unsigned line_ = 1;
  unsigned column_ = 1;
  Token next_token_;
};

/// If `text` is `prefix` followed by decimal digits, returns their value, clamped to 999999. An empty digit
/// sequence is 0.
std::optional<unsigned> parse_index_suffix(std::string_view text, std::string_view prefix);

}  // namespace plumbline::simulators::gen
