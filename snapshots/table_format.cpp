#include "snapshots/table_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "snapshots/table_cells.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

using ColumnNames = std::vector<std::string>;

/// If two delimiters have the same score, the earlier one is chosen.
constexpr std::string_view candidate_delimiters = ";|\t, ";

Cells get_cells(std::string_view line, char delimiter) {
  Cells cells;
  split_cells(line, delimiter, cells);
  return cells;
}

std::size_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](std::string_view cell) { return parse_cell(cell).has_value(); });
}

/// Counts the distinct masses and vector components that `cells` name. A row of units such as "kg m m m"
/// therefore counts as one.
std::size_t count_named_quantities(const Cells& cells) {
  std::set<Quantity> quantities;
  for (const std::string_view cell : cells) quantities.insert(parse_column_name(cell));
  return std::ranges::count_if(quantities, [](Quantity quantity) { return quantity < Quantity::potential; });
}

/// Removes # characters and all text in brackets or parentheses.
std::string strip_units(std::string_view line) {
  std::string result;
  std::size_t nesting_depth = 0;
  for (const char character : line) {
    if (character == '[' || character == '(') ++nesting_depth;
    if (nesting_depth == 0 && character != '#') result += character;
    if ((character == ']' || character == ')') && nesting_depth > 0) --nesting_depth;
  }
  return result;
}

/// Returns the cells of `line` if they name at least two quantities and fewer than half of them are numbers.
std::optional<ColumnNames> parse_header_line(std::string_view line) {
  if (is_comment(line) && !line.starts_with('"')) {
    line.remove_prefix(std::min(line.find_first_not_of("#%!/ \t"), line.size()));
  }
  // Skip a label such as "columns:".
  if (const std::size_t colon_index = line.find(": "); colon_index < line.find_first_of(",;|\t")) {
    line.remove_prefix(colon_index + 1);
  }
  const std::string names_text = strip_units(line);
  std::optional<ColumnNames> best_names;
  std::size_t max_quantity_count = 1;
  for (const char delimiter : candidate_delimiters) {
    const Cells cells = get_cells(names_text, delimiter);
    const std::size_t quantity_count = count_named_quantities(cells);
    if (quantity_count <= max_quantity_count || count_numbers(cells) * 2 >= cells.size()) continue;
    max_quantity_count = quantity_count;
    best_names.emplace(cells.begin(), cells.end());
  }
  return best_names;
}

/// Chooses the delimiter that yields the most numbers. A tie goes to one that yields `expected_cell_count`
/// cells or, if that is 0, only numbers.
char detect_delimiter(std::string_view row, std::size_t expected_cell_count = 0) {
  const auto compute_score = [&](char delimiter) {
    const Cells cells = get_cells(row, delimiter);
    const std::size_t number_count = count_numbers(cells);
    return std::pair(number_count,
                     cells.size() == (expected_cell_count > 0 ? expected_cell_count : number_count));
  };
  return *std::ranges::max_element(candidate_delimiters, {}, compute_score);
}

char detect_line_terminator(std::string_view text) {
  const bool uses_carriage_returns =
      std::ranges::count(text, '\r') > 1 && !text.substr(0, text.size() - 1).contains('\n');
  return uses_carriage_returns ? '\r' : '\n';
}

/// After a header, any line with a number is a row, which excludes units and horizontal rules. Without a
/// header most cells must be numbers, because a title may contain some.
bool is_data_row(std::string_view line, const std::vector<ColumnNames>& headers) {
  if (is_comment(line)) return false;
  if (line.starts_with('#')) return true;  // The first cell is a spreadsheet error, such as #N/A.
  const Cells cells = get_cells(line, detect_delimiter(line));
  const std::size_t number_count = count_numbers(cells);
  return headers.empty() ? number_count >= 3 && 2 * number_count > cells.size() : number_count > 0;
}

bool is_nbabel_row(const Cells& row) {
  return row.size() == 8 && parse_real(row[0], DecimalSeparator::point) == -1;
}

/// The last header that has `cell_count` names, or else the last header.
const ColumnNames& select_header(const std::vector<ColumnNames>& headers, std::size_t cell_count) {
  const auto matches = std::ranges::find_last(headers, cell_count, &ColumnNames::size);
  return matches.empty() ? headers.back() : matches.front();
}

/// Ignores a "type" or "time" column that contains text, such as names or dates. A numeric time is not stored
/// either, but must be constant.
void resolve_optional_columns(TableFormat& format, const Cells& first_row) {
  for (std::size_t column_index = 0; column_index < format.layout.size(); ++column_index) {
    Quantity& quantity = format.layout[column_index];
    if (quantity != Quantity::type && quantity != Quantity::time) continue;
    const std::optional<double> value =
        column_index < first_row.size() ? parse_cell(first_row[column_index]) : std::nullopt;
    if (quantity == Quantity::time && value && std::isfinite(*value)) {
      format.constant_column = ConstantColumn{column_index, *value};
    }
    if (quantity == Quantity::time || !value) quantity = Quantity::ignored;
  }
}

/// Sets the delimiter and the layout. Names in the request override `headers`.
void detect_columns(TableFormat& format, std::string_view first_row, const std::vector<ColumnNames>& headers,
                    const ReadRequest& request) {
  const ColumnNames& requested_names = request.options.columns;
  const bool uses_header = requested_names.empty() && !headers.empty();
  format.delimiter = detect_delimiter(first_row, (uses_header ? headers.back() : requested_names).size());
  const Cells cells = get_cells(first_row, format.delimiter);
  if (uses_header) {
    format.layout = make_named_layout(select_header(headers, cells.size()), request);
  } else if (requested_names.empty() && !request.results_only && is_nbabel_row(cells)) {
    format.is_nbabel = true;
    format.layout = make_named_layout(ColumnNames{"t", "m", "x", "y", "z", "vx", "vy", "vz"}, request);
  } else {
    format.layout = make_unnamed_layout(cells.size(), request);
  }
  resolve_optional_columns(format, cells);
}

}  // namespace

TableFormat detect_table_format(std::string_view text, const ReadRequest& request) {
  const std::string_view prefix = text.substr(0, max_line_bytes + 1);
  TableFormat format{.line_terminator = detect_line_terminator(prefix)};
  std::vector<ColumnNames> headers;
  for (std::string_view remainder = prefix; !remainder.empty(); ++format.first_row_line_number) {
    format.rows_text = text.substr(prefix.size() - remainder.size());
    const std::string_view line = consume_line(remainder, format.line_terminator);
    if (prefix.size() - remainder.size() > max_line_bytes) {
      throw InputError(fmt::format("no row of numbers ends within the first {} bytes", max_line_bytes));
    }
    if (is_empty_row(line)) continue;
    if (std::optional<ColumnNames> header = parse_header_line(line)) {
      headers.push_back(std::move(*header));
    } else if (is_data_row(line, headers)) {
      detect_columns(format, line, headers, request);
      return format;
    }
    format.preamble_lines.push_back(line);
  }
  throw InputError(headers.empty() ? "unknown snapshot format: the text contains no rows of numbers"
                                   : "the table has a header but no rows");
}

}  // namespace plumbline::snapshots
