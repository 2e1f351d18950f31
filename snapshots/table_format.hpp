#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "snapshots/column_layout.hpp"

namespace plumbline::snapshots {

/// A column that must have the same value in every row: the time, or the leading -1 of NBabel.
struct ConstantColumn {
  std::size_t index = 0;
  double value = 0;
};

/// The format of a text table, inferred from its lines up to and including the first row.
struct TableFormat {
  std::string_view rows_text;  ///< From the first row to the end of the file.
  std::size_t first_row_line_number = 1;
  char line_terminator = '\n';
  char delimiter = ',';
  ColumnLayout layout;
  std::optional<ConstantColumn> constant_column;
  bool is_nbabel = false;
  std::vector<std::string_view> preamble_lines;  ///< Comments, titles and headers before the first row.
};

/// Throws InputError if `text` has no row or its columns cannot be identified.
TableFormat detect_table_format(std::string_view text, const ReadRequest& request);

}  // namespace plumbline::snapshots
