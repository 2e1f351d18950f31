#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <string_view>
#include <vector>

#include "snapshots/input_buffer.hpp"
#include "snapshots/snapshot_builder.hpp"

// Arrays of fixed-size binary records, as in .npy, tipsy and GADGET files.
namespace plumbline::snapshots {

/// Requires offset + sizeof(Value) <= bytes.size(). The offset need not be aligned.
template <class Value>
Value load_value(std::string_view bytes, std::size_t offset, std::endian byte_order) {
  std::array<char, sizeof(Value)> value_bytes{};
  std::copy_n(bytes.data() + offset, value_bytes.size(), value_bytes.begin());
  if (byte_order != std::endian::native) std::ranges::reverse(value_bytes);
  return std::bit_cast<Value>(value_bytes);
}

struct NumberType {
  char kind = 'f';       ///< NumPy's type code: 'f' float, 'i' signed integer, 'u' unsigned integer.
  std::size_t size = 4;  ///< The size of one number in bytes.
  std::endian byte_order = std::endian::little;

  bool is_supported() const;
};

struct RecordField {
  Quantity quantity = Quantity::ignored;
  NumberType type;
  std::size_t offset = 0;  ///< In bytes from the start of the record.
};

struct RecordArray {
  std::string_view bytes;  ///< The data of all records. bytes.size() is a multiple of `stride`.
  std::size_t stride = 0;
  std::vector<RecordField> fields;

  /// Appends `component_count` contiguous fields, starting with `first_field`. Returns their end offset.
  std::size_t append_fields(const RecordField& first_field, std::size_t component_count = 1);
};

/// Stores the requested fields of record i in the body `first_body_index` + i.
void store_records(const InputBuffer& input, RecordArray records, std::size_t first_body_index,
                   SnapshotBuilder& builder);

}  // namespace plumbline::snapshots
