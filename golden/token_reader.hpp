#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace plumbline::golden {

/// Reads lines of space-separated tokens, skipping empty lines and lines that start with '#'. Every error is
/// an InputError with the line number.
class TokenReader {
 public:
  explicit TokenReader(std::string_view text);

  bool is_at_end() const { return is_at_end_; }
  std::size_t get_line_number() const { return line_number_; }
  std::size_t count_remaining_bytes() const { return line_.size() + remaining_lines_.size(); }

  /// Returns an empty token at the end of the line.
  std::string_view read_token();
  double read_double();
  std::uint64_t read_unsigned();
  std::string_view read_rest_of_line();

  /// Consumes the next token only if it equals `keyword`.
  bool accept_keyword(std::string_view keyword);
  void expect_keyword(std::string_view keyword);

  /// Consumes a line with `magic` and a version of at most `max_version`.
  void expect_header(std::string_view magic, int max_version);

  /// Requires that the line has no further token, and advances to the next line.
  void expect_line_end();

  [[noreturn]] void throw_parse_error(const std::string& message) const;

 private:
  void advance_line();

  std::string_view remaining_lines_;
  std::string_view line_;
  std::size_t line_number_ = 0;
  bool is_at_end_ = false;
};

}  // namespace plumbline::golden
