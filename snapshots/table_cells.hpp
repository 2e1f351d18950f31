#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "snapshots/number_notation.hpp"

// Splits a text table into lines and cells. These functions run for every row, so they do not copy text.
namespace plumbline::snapshots {

/// The maximum size of one line, and the maximum total size of all lines up to the end of the first row.
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

using Cells = std::vector<std::string_view>;

/// Removes the first line from `text` and returns it without its terminator.
std::string_view consume_line(std::string_view& text, char line_terminator);

bool is_comment(std::string_view line);

/// Whether `line` contains only whitespace, delimiters and quotes, like an empty spreadsheet row.
bool is_empty_row(std::string_view line);

/// Replaces `cells` with the cells of `line`, without quotes, padding, a trailing comment or trailing empty
/// cells. If `delimiter` is a space, it matches any run of spaces and tabs.
void split_cells(std::string_view line, char delimiter, Cells& cells);

inline std::optional<double> parse_cell(std::string_view cell) {
  return parse_real(cell, DecimalSeparator::point_or_comma);
}

}  // namespace plumbline::snapshots
