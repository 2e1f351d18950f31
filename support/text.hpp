#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

/// Removes invalid UTF-8 and all control characters except tab and line feed. The result is valid in XML 1.0
/// and contains no terminal escape sequence.
std::string sanitize_text(std::string_view text);

std::string join_strings(const std::vector<std::string>& items, std::string_view separator);

/// The fields between separators, empty ones included. An empty text has no fields.
std::vector<std::string> split_text(std::string_view text, char separator);

/// The lines without their line feeds. A final line feed does not start another line.
std::vector<std::string> split_lines(std::string_view text);

std::string get_first_line(std::string_view text);

/// Removes leading and trailing ASCII whitespace.
std::string_view trim_whitespace(std::string_view text);

/// Converts the ASCII letters of `text` to lower case, and leaves all other bytes unchanged.
std::string to_lower_case(std::string_view text);

/// Prepends `prefix` to every line, and ends every line with a line feed.
std::string indent_lines(std::string_view text, std::string_view prefix);

/// Quotes `argument` for a POSIX shell, unless it needs no quoting.
std::string quote_shell_argument(std::string_view argument);

/// Formats `seconds` with three significant digits and a unit from ns to s, such as "1.25 ms".
std::string format_duration(double seconds);

}  // namespace plumbline
