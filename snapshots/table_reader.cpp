// Text tables are read in two parallel passes over chunks of lines. The first counts the rows, which gives
// each chunk its first body index. The second parses them.
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "snapshots/format_readers.hpp"
#include "snapshots/snapshot_builder.hpp"
#include "snapshots/table_cells.hpp"
#include "snapshots/table_comments.hpp"
#include "snapshots/table_format.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t max_comments_per_chunk = 64;

/// One example cell for each kind of decimal separator. A member is empty if no such cell was read.
struct SeparatorExamples {
  std::string_view point;
  std::string_view comma;
  std::string_view ambiguous_comma;  ///< As in 1,234, where it could be a thousands separator.

  void record_cell(std::string_view cell) {
    const std::size_t comma_index = cell.find(',');
    if (comma_index == std::string_view::npos) {
      if (point.empty() && cell.contains('.')) point = cell;
      return;
    }
    const std::size_t digit_index = std::min(cell.find_first_not_of("+-"), comma_index);
    const bool is_ambiguous = cell.size() == comma_index + 4 && comma_index - digit_index <= 3 &&
                              comma_index > digit_index && cell[digit_index] != '0';
    (is_ambiguous ? ambiguous_comma : comma) = cell;
  }
};

/// The input and results of one task: complete lines of about max_line_bytes in total.
struct Chunk {
  std::string_view text;
  std::size_t line_count = 0;
  std::size_t row_count = 0;
  std::size_t first_line_number = 0;
  std::size_t first_row_index = 0;
  std::vector<std::string_view> comments;
  SeparatorExamples separator_examples;
  std::string error_message;  ///< Stored, not thrown, so that the first error in the file is reported.
};

std::vector<Chunk> split_into_chunks(const InputBuffer& input, const TableFormat& format) {
  std::vector<Chunk> chunks;
  for (std::string_view remainder = format.rows_text; !remainder.empty();) {
    const std::size_t size = remainder.size() <= max_line_bytes
                                 ? remainder.size()
                                 : remainder.rfind(format.line_terminator, max_line_bytes) + 1;
    if (size == 0) {
      throw InputError(fmt::format("the line at byte {} is longer than the limit of {} bytes",
                                   remainder.data() - input.get_bytes().data(), max_line_bytes));
    }
    chunks.push_back({.text = remainder.substr(0, size)});
    input.release_pages(chunks.back().text);
    remainder.remove_prefix(size);
  }
  return chunks;
}

/// Counts the lines and rows of `chunk`, and collects its comments.
void scan_chunk(Chunk& chunk, char line_terminator) {
  for (std::string_view remainder = chunk.text; !remainder.empty(); ++chunk.line_count) {
    const std::string_view line = consume_line(remainder, line_terminator);
    if (!is_comment(line)) {
      chunk.row_count += is_empty_row(line) ? 0 : 1;
    } else if (chunk.comments.size() < max_comments_per_chunk) {
      chunk.comments.push_back(line);
    }
  }
}

/// Throws InputError if a comma in a cell could be a thousands separator. It reads only
/// Chunk::separator_examples, because another pass would page the whole file in again.
void require_unambiguous_separator(const std::vector<Chunk>& chunks) {
  const auto find_first_example = [&](std::string_view SeparatorExamples::* member) {
    for (const Chunk& chunk : chunks) {
      if (const std::string_view cell = chunk.separator_examples.*member; !cell.empty()) return cell;
    }
    return std::string_view();
  };
  const std::string_view point_cell = find_first_example(&SeparatorExamples::point);
  const std::string_view decimal_comma_cell = find_first_example(&SeparatorExamples::comma);
  const std::string_view comma_cell = decimal_comma_cell.empty()
                                          ? find_first_example(&SeparatorExamples::ambiguous_comma)
                                          : decimal_comma_cell;
  if (comma_cell.empty()) return;
  if (!point_cell.empty()) {
    throw InputError(fmt::format(
        "'{:.40}' has a comma and '{:.40}' has a point, and either could be a thousands separator; "
        "save the numbers with one decimal separator and no digit grouping",
        comma_cell, point_cell));
  }
  if (decimal_comma_cell.empty()) {
    throw InputError(
        fmt::format("the comma in '{}' could be a decimal or a thousands separator; save the numbers with a "
                    "decimal point and no digit grouping",
                    comma_cell));
  }
}

class ChunkParser {
 public:
  ChunkParser(const TableFormat& format, const SnapshotOptions& options, SnapshotBuilder& builder)
      : format_(format), builder_(builder), keeps_digits_(options.exact) {}

  void parse_chunk(Chunk& chunk) {
    std::size_t row_index = chunk.first_row_index;
    std::size_t line_number = chunk.first_line_number;
    try {
      for (std::string_view remainder = chunk.text; !remainder.empty(); ++line_number) {
        const std::string_view line = consume_line(remainder, format_.line_terminator);
        if (!is_comment(line) && !is_empty_row(line)) parse_row(line, row_index++, chunk.separator_examples);
      }
    } catch (const InputError& error) {
      chunk.error_message = fmt::format("line {}: {}", line_number, error.what());
    }
  }

 private:
  void parse_row(std::string_view line, std::size_t row_index, SeparatorExamples& separator_examples) {
    split_cells(line, format_.delimiter, cells_);
    check_cell_count();
    check_constant_column();
    for (std::size_t column_index = 0; column_index < cells_.size(); ++column_index) {
      const Quantity quantity = format_.layout[column_index];
      if (quantity == Quantity::ignored) continue;
      const std::string_view cell = cells_[column_index];
      const std::optional<double> value = parse_cell(cell);
      if (!value)
        throw InputError(fmt::format("{} = '{:.40}'; expected a number", get_enum_name(quantity), cell));
      builder_.store_value(row_index, quantity, *value);
      separator_examples.record_cell(cell);
      if (keeps_digits_) {
        builder_.store_digits(row_index, quantity,
                              normalize_notation(cell, DecimalSeparator::point_or_comma));
      }
    }
  }

  /// Trailing cells of ignored columns may be missing, unless the delimiter is whitespace. With whitespace it
  /// is impossible to tell which cell is missing.
  void check_cell_count() const {
    const ColumnLayout& layout = format_.layout;
    if (cells_.size() == layout.size()) return;
    const auto is_ignored = [](Quantity quantity) { return quantity == Quantity::ignored; };
    if (cells_.size() < layout.size() && format_.delimiter != ' ' &&
        std::ranges::all_of(std::span(layout).subspan(cells_.size()), is_ignored)) {
      return;
    }
    throw InputError(
        fmt::format("the row has {} values, but the table has {} columns", cells_.size(), layout.size()));
  }

  void check_constant_column() const {
    const std::optional<ConstantColumn>& column = format_.constant_column;
    if (!column || column->index >= cells_.size()) return;
    const std::string_view cell = cells_[column->index];
    if (parse_cell(cell) == column->value) return;
    if (format_.is_nbabel) {
      throw InputError(fmt::format(
          "the first of 8 unnamed columns is {:.40}; expected -1 as in NBabel, or names in --columns", cell));
    }
    throw InputError(
        fmt::format("the time changes from {} to {:.40}; keep the rows of one time, or skip that column with "
                    "_ in --columns",
                    column->value, cell));
  }

  const TableFormat& format_;
  SnapshotBuilder& builder_;
  bool keeps_digits_;
  Cells cells_;  ///< Reused for every row, to avoid allocations.
};

SnapshotBuilder parse_chunks(const InputBuffer& input, const TableFormat& format, std::span<Chunk> chunks,
                             const ReadRequest& request) {
  SnapshotBuilder builder(chunks.empty() ? 0 : chunks.back().first_row_index + chunks.back().row_count,
                          request);
  for (const Quantity quantity : format.layout) builder.allocate_quantity(quantity);
  if (request.options.exact) builder.allocate_digits();
  parallel_for(chunks.size(), [&](std::size_t index) {
    ChunkParser(format, request.options, builder).parse_chunk(chunks[index]);
    input.release_pages(chunks[index].text);
  });
  for (const Chunk& chunk : chunks) {
    if (!chunk.error_message.empty()) throw InputError(chunk.error_message);
  }
  return builder;
}

}  // namespace

Snapshot read_table(const InputBuffer& input, std::string_view text, const ReadRequest& request) {
  const TableFormat format = detect_table_format(text, request);
  std::vector<Chunk> chunks = split_into_chunks(input, format);
  parallel_for(chunks.size(), [&](std::size_t index) {
    scan_chunk(chunks[index], format.line_terminator);
    input.release_pages(chunks[index].text);
  });
  std::vector<std::string_view> comments = format.preamble_lines;
  std::size_t line_number = format.first_row_line_number;
  std::size_t row_index = 0;
  for (Chunk& chunk : chunks) {
    chunk.first_line_number = std::exchange(line_number, line_number + chunk.line_count);
    chunk.first_row_index = std::exchange(row_index, row_index + chunk.row_count);
    comments.append_range(chunk.comments);
  }

  // Parse the first chunk alone, to reject a malformed file before allocating memory for all of its rows.
  if (chunks.size() > 1 && chunks[0].row_count > 0)
    parse_chunks(input, format, std::span(chunks).first(1), request);
  SnapshotBuilder builder = parse_chunks(input, format, chunks, request);
  require_unambiguous_separator(chunks);
  builder.get_snapshot().g = find_comment_parameter(comments, {"g"});
  builder.get_snapshot().eps = find_comment_parameter(comments, {"eps", "softening"});
  return builder.finish_snapshot(format.is_nbabel ? "NBabel" : "table");
}

}  // namespace plumbline::snapshots
