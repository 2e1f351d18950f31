#include "golden/token_reader.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::golden {
namespace {

/// Removes the text up to and including the first separator, and returns it without the separator.
std::string_view consume_until(std::string_view& text, char separator) {
  const std::string_view prefix = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(prefix.size() + 1, text.size()));
  return prefix;
}

template <class Number>
Number read_number(TokenReader& reader, const char* type_description) {
  const std::string_view token = reader.read_token();
  const std::optional<Number> number = parse_number<Number>(token);
  if (!number || !std::isfinite(*number)) {
    reader.throw_parse_error(fmt::format("'{:.60}' is not {}", token, type_description));
  }
  return *number;
}

}  // namespace

TokenReader::TokenReader(std::string_view text) : remaining_lines_(decode_text(text, "the file")) {
  advance_line();
}

std::string_view TokenReader::read_token() { return consume_until(line_, ' '); }

double TokenReader::read_double() { return read_number<double>(*this, "a finite number"); }

std::uint64_t TokenReader::read_unsigned() {
  return read_number<std::uint64_t>(*this, "a non-negative integer");
}

std::string_view TokenReader::read_rest_of_line() { return std::exchange(line_, {}); }

bool TokenReader::accept_keyword(std::string_view keyword) {
  std::string_view remainder = line_;
  if (consume_until(remainder, ' ') != keyword) return false;
  line_ = remainder;
  return true;
}

void TokenReader::expect_keyword(std::string_view keyword) {
  if (!accept_keyword(keyword)) throw_parse_error(fmt::format("expected '{}', not '{:.60}'", keyword, line_));
}

void TokenReader::expect_header(std::string_view magic, int max_version) {
  expect_keyword(magic);
  const std::uint64_t version = read_unsigned();
  if (std::cmp_greater(version, max_version)) {
    throw_parse_error(
        fmt::format("format version {} requires a newer Plumbline; this release reads up to version {}",
                    version, max_version));
  }
  expect_line_end();
}

void TokenReader::expect_line_end() {
  if (!line_.empty()) throw_parse_error(fmt::format("unexpected text '{:.60}'", line_));
  advance_line();
}

void TokenReader::throw_parse_error(const std::string& message) const {
  throw InputError(fmt::format("line {}: {}", line_number_, message));
}

void TokenReader::advance_line() {
  do {
    is_at_end_ = remaining_lines_.empty();
    line_ = consume_until(remaining_lines_, '\n');
    line_ = line_.substr(0, line_.find_last_not_of(" \t\r") + 1);
    ++line_number_;
  } while (!is_at_end_ && (line_.empty() || line_.front() == '#'));
}

}  // namespace plumbline::golden
