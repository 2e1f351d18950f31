#include "simulators/gen/assembler/token_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr std::size_t max_token_length = 200;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_identifier_character(char character) {
  return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

/// Parses the form 1.0f, without a sign or an exponent.
std::optional<float> parse_float_magnitude(std::string_view text) {
  if (!text.ends_with('f')) return std::nullopt;
  return parse_number<float>(text.substr(0, text.size() - 1), std::chars_format::fixed);
}

std::optional<std::uint32_t> parse_integer_magnitude(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  return is_hexadecimal ? parse_number<std::uint32_t>(text.substr(2), 16) : parse_number<std::uint32_t>(text);
}

}  // namespace

TokenStream::TokenStream(std::string_view source, std::string file_name)
    : file_name_(std::move(file_name)),
      remaining_text_(decode_text(source, file_name_ + ":1:1: the file")),
      next_token_(scan_token()) {}

void TokenStream::skip_characters(std::size_t character_count) {
  for (; character_count > 0 && !remaining_text_.empty();
       --character_count, remaining_text_.remove_prefix(1)) {
    const bool is_line_end =
        remaining_text_[0] == '\n' || (remaining_text_[0] == '\r' && !remaining_text_.starts_with("\r\n"));
    line_ += is_line_end ? 1 : 0;
    column_ = is_line_end ? 1 : column_ + 1;
  }
}

void TokenStream::skip_whitespace_and_comments() {
  while (true) {
    skip_characters(remaining_text_.find_first_not_of(" \t\r\n\f\v"));
    if (remaining_text_.starts_with("//")) {
      skip_characters(remaining_text_.find_first_of("\r\n"));
    } else if (remaining_text_.starts_with("/*")) {
      const std::size_t end_index = remaining_text_.find("*/", 2);
      if (end_index == std::string_view::npos)
        throw_error({.line = line_, .column = column_}, "unterminated comment");
      skip_characters(end_index + 2);
    } else {
      return;
    }
  }
}

Token TokenStream::scan_token() {
  using enum Token::Kind;
  skip_whitespace_and_comments();
  Token token{.line = line_, .column = column_};
  if (remaining_text_.empty()) return token;
  const char first_character = remaining_text_[0];
  if (first_character < ' ' || first_character > '~') {
    throw_error(token, fmt::format("unexpected byte 0x{:02X}", static_cast<unsigned char>(first_character)));
  }
  token.kind = is_digit(first_character)                  ? number
               : is_identifier_character(first_character) ? identifier
                                                          : punctuation;
  const auto is_token_character = [&](char character) {
    return is_identifier_character(character) || (character == '.' && token.kind == number);
  };
  const std::size_t length =
      token.kind == punctuation
          ? 1
          : std::ranges::find_if_not(remaining_text_, is_token_character) - remaining_text_.begin();
  if (length > max_token_length) {
    throw_error(token, fmt::format("the token has {} characters; the limit is {}", length, max_token_length));
  }
  token.text = remaining_text_.substr(0, length);
  skip_characters(length);
  return token;
}

Token TokenStream::consume_token() { return std::exchange(next_token_, scan_token()); }

bool TokenStream::accept_token(std::string_view text) {
  if (!is_next_token(text)) return false;
  consume_token();
  return true;
}

void TokenStream::expect_token(std::string_view text) {
  if (!accept_token(text)) throw_unexpected_token(fmt::format("'{}'", text));
}

Token TokenStream::expect_identifier(std::string_view description) {
  if (next_token_.kind != Token::Kind::identifier) throw_unexpected_token(description);
  return consume_token();
}

unsigned TokenStream::parse_integer(std::string_view description, IntegerRange range) {
  const Token first_token = next_token_;
  if (!is_literal_next()) throw_unexpected_token(description);
  const Literal literal = parse_literal();
  if (literal.is_float || literal.written_value < range.min || literal.written_value > range.max) {
    throw_error(first_token, fmt::format("{} is {}; expected an integer from {} to {}", description,
                                         literal.is_float ? "a float" : std::to_string(literal.written_value),
                                         range.min, range.max));
  }
  return literal.bits;
}

Literal TokenStream::parse_literal() {
  const Token first_token = next_token_;
  const bool is_negative = accept_token("-");
  if (next_token_.kind != Token::Kind::number) {
    if (is_negative) throw_error(first_token, "a register cannot be negated; use sub");
    throw_unexpected_token("a number");
  }
  const std::string_view text = consume_token().text;
  if (text.contains('.')) {
    const std::optional<float> magnitude = parse_float_magnitude(text);
    if (!magnitude) {
      throw_error(
          first_token,
          fmt::format("invalid literal '{}'; expected a float in range, of the form 1.0f with no exponent",
                      text));
    }
    return {.is_float = true, .bits = std::bit_cast<std::uint32_t>(is_negative ? -*magnitude : *magnitude)};
  }
  const std::optional<std::uint32_t> magnitude = parse_integer_magnitude(text);
  if (!magnitude || (is_negative && *magnitude > 1U << 31U)) {
    throw_error(
        first_token,
        fmt::format(
            "invalid literal '{}'; expected a 32-bit integer, or a float of the form 1.0f with no exponent",
            text));
  }
  const std::int64_t value = is_negative ? -std::int64_t{*magnitude} : *magnitude;
  return {.written_value = value, .bits = static_cast<std::uint32_t>(value)};
}

void TokenStream::throw_error(const Token& location, std::string_view message) const {
  throw InputError(fmt::format("{}:{}:{}: {}", file_name_, location.line, location.column, message));
}

void TokenStream::throw_unexpected_token(std::string_view description) const {
  const std::string actual = next_token_.kind == Token::Kind::end_of_file
                                 ? "the end of the file"
                                 : fmt::format("'{}'", next_token_.text);
  throw_error(next_token_, fmt::format("expected {}, but found {}", description, actual));
}

std::optional<unsigned> parse_index_suffix(std::string_view text, std::string_view prefix) {
  constexpr unsigned max_index = 999999;
  if (!text.starts_with(prefix)) return std::nullopt;
  const std::string_view digits = text.substr(prefix.size());
  if (!std::ranges::all_of(digits, is_digit)) return std::nullopt;
  return digits.empty() ? 0 : std::min(parse_number<unsigned>(digits).value_or(max_index), max_index);
}

}  // namespace plumbline::simulators::gen
