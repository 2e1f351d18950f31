#include "snapshots/table_cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "snapshots/column_layout.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_padding(char character) { return character == ' ' || character == '\t' || character == '\r'; }

/// Removes leading and trailing padding. It runs for every cell, so it avoids the slower trim_whitespace,
/// which cannot be inlined here and searches a character set.
std::string_view trim_padding(std::string_view text) {
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

/// Whether the minus sign at `sign_index` starts a second number, as in 1.5-2.5. Fortran's fixed-width output
/// has no space before a negative number that fills its field.
bool is_adjacent_number(std::string_view text, std::size_t sign_index) {
  const std::size_t digits_end = text.find_first_not_of("0123456789", sign_index + 1);
  return sign_index > 0 && is_digit(text[sign_index - 1]) && digits_end != npos && text[digits_end] == '.' &&
         text.substr(0, sign_index).contains('.');
}

/// The end of a whitespace-delimited cell, searching from `index`.
std::size_t find_token_end(std::string_view text, std::size_t index) {
  for (; index < text.size(); ++index) {
    if (text[index] > '-') continue;
    if (is_padding(text[index]) || (text[index] == '-' && is_adjacent_number(text, index))) break;
  }
  return index;
}

/// The index after the closing quote, or 0 if `text` does not start with a quote. "" is an escaped quote.
std::size_t find_quoted_prefix_end(std::string_view text) {
  std::size_t index = 0;
  while (index < text.size() && text[index] == '"') {
    index = std::min(text.find('"', index + 1), text.size() - 1) + 1;
  }
  return index;
}

std::string_view strip_quotes(std::string_view cell) {
  cell = trim_padding(cell);
  const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? trim_padding(cell.substr(1, cell.size() - 2)) : cell;
}

/// Returns `line` without its trailing # comment. A # inside quotes or before a digit, as in "Run #3", does
/// not start a comment.
std::string_view strip_trailing_comment(std::string_view line) {
  bool is_in_quotes = false;
  for (std::size_t index = 0; index < line.size(); ++index) {
    if (line[index] == '"') is_in_quotes = !is_in_quotes;
    const bool is_before_digit = index + 1 < line.size() && is_digit(line[index + 1]);
    if (line[index] == '#' && index > 0 && is_padding(line[index - 1]) && !is_in_quotes && !is_before_digit) {
      return line.substr(0, index);
    }
  }
  return line;
}

/// Detects a first cell such as #N/A, #DIV/0!, #NAME? or the ##### of a narrow column. Treating that row as a
/// comment would silently drop a body.
bool starts_with_spreadsheet_error(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t\" "));
  if (cell.size() < 3) return false;
  if (cell.find_first_not_of('#') == npos) return line.size() > cell.size() + 1 && line[cell.size()] != ' ';
  const bool is_upper_case = cell.find_first_of("abcdefghijklmnopqrstuvwxyz") == npos;
  return cell == "#N/A" || cell == "#NV" || (is_upper_case && (cell.ends_with('!') || cell.ends_with('?')));
}

}  // namespace

std::string_view consume_line(std::string_view& text, char line_terminator) {
  const std::string_view line = text.substr(0, text.find(line_terminator));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

bool is_comment(std::string_view line) {
  line = trim_padding(line);
  if (line.starts_with("\"#")) line.remove_prefix(1);
  if (line.starts_with('#')) return !starts_with_spreadsheet_error(line);
  return line.starts_with('%') || line.starts_with('!') || line.starts_with("//") || line.starts_with("```");
}

// 0x1A is the end-of-file character of DOS programs.
bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t\r,;|\"\x1A") == npos; }

void split_cells(std::string_view line, char delimiter, Cells& cells) {
  cells.clear();
  if (line.contains('#')) line = strip_trailing_comment(line);
  while (true) {
    while (!line.empty() && is_padding(line.front()) && (delimiter != '\t' || line.front() != '\t')) {
      line.remove_prefix(1);
    }
    if (line.empty()) break;
    if (cells.size() == max_column_count) {
      throw InputError(fmt::format("a line exceeds the limit of {} columns", max_column_count));
    }
    const std::size_t search_start = find_quoted_prefix_end(line);
    const std::size_t cell_end =
        delimiter == ' ' ? find_token_end(line, search_start) : line.find(delimiter, search_start);
    cells.push_back(strip_quotes(line.substr(0, cell_end)));
    if (cell_end == npos) break;
    line.remove_prefix(delimiter == ' ' ? cell_end : cell_end + 1);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace plumbline::snapshots
