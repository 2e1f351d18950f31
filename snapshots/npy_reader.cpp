#include <fmt/core.h>

#include <ranges>

#include "snapshots/column_layout.hpp"
#include "snapshots/format_readers.hpp"
#include "snapshots/npy_header.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

/// Makes shape[0] the body count and gives every column a type. An unstructured array is transposed if only
/// its row count matches the number of requested columns.
void normalize_shape(NpyHeader& header, const ReadRequest& request) {
  const bool is_structured = !header.column_names.empty();
  const std::size_t expected_rank = is_structured ? 1 : 2;
  if (header.shape.size() != expected_rank) {
    throw InputError(fmt::format("the array has {} dimensions; expected {}, with one row per body",
                                 header.shape.size(), expected_rank));
  }
  if (is_structured) {
    header.is_fortran_order = false;
    return;
  }
  const std::vector<std::string>& requested_names = request.options.columns;
  const std::size_t column_count =
      requested_names.empty() && request.results_only ? 3 : requested_names.size();
  if (column_count > 0 && header.shape[1] != column_count && header.shape[0] == column_count) {
    std::swap(header.shape[0], header.shape[1]);
    header.is_fortran_order = !header.is_fortran_order;
  }
  if (header.shape[1] > max_column_count) {
    throw InputError(fmt::format(
        "the array has {} columns; the limit is {}. If each row is a quantity, name the rows with "
        "--columns",
        header.shape[1], max_column_count));
  }
  // The copy keeps the value valid if resize reallocates.
  header.column_types.resize(header.shape[1], NumberType(header.column_types.front()));
}

/// Describes `data` as if it were in row-major order.
RecordArray make_row_records(std::string_view data, const NpyHeader& header, const ReadRequest& request) {
  const ColumnLayout layout = header.column_names.empty() || !request.options.columns.empty()
                                  ? make_unnamed_layout(header.column_types.size(), request)
                                  : make_named_layout(header.column_names, request);
  RecordArray rows{.bytes = data};
  for (const auto [quantity, type] : std::views::zip(layout, header.column_types)) {
    if (!type.is_supported() && quantity <= Quantity::softening) {
      throw InputError(fmt::format("column {} has the unsupported type {}{}; save it as float32 or float64",
                                   quantity, type.kind, type.size));
    }
    rows.stride = rows.append_fields({type.is_supported() ? quantity : Quantity::ignored, type, rows.stride});
  }
  return rows;
}

void check_data_size(const RecordArray& rows, std::size_t row_count) {
  const std::size_t size = rows.bytes.size();
  if (size / rows.stride == row_count && size % rows.stride == 0) return;
  throw InputError(fmt::format("{} .npy file: the header declares {} rows of {} bytes, but {} bytes follow",
                               size / rows.stride < row_count ? "truncated" : "inconsistent", row_count,
                               rows.stride, size));
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

Snapshot read_npy(const InputBuffer& input, const ReadRequest& request) {
  std::string_view data = input.get_bytes();
  NpyHeader header = consume_npy_header(data);
  normalize_shape(header, request);
  const RecordArray rows = make_row_records(data, header, request);
  const std::size_t body_count = header.shape[0];
  check_data_size(rows, body_count);

  SnapshotBuilder builder(body_count, request);
  if (header.is_fortran_order) {
    for (const auto& [quantity, type, offset] : rows.fields) {
      const std::string_view column = data.substr(offset * body_count, type.size * body_count);
      store_records(input, {.bytes = column, .stride = type.size, .fields = {{quantity, type}}}, 0, builder);
    }
  } else {
    store_records(input, rows, 0, builder);
  }
  return builder.finish_snapshot(".npy");
}

}  // namespace plumbline::snapshots
