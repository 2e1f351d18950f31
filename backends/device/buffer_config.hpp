#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/device/expression_context.hpp"

// The [buffers] table of a manifest; see docs/manifest.md.
namespace plumbline::backends::device {

constexpr std::size_t max_buffer_count = 256;
constexpr std::size_t max_record_bytes = 65536;

enum class BufferRole { input, output, updated, accumulating, zeroed, scratch };
constexpr auto list_enum_names(BufferRole) {
  return std::array{"input", "output", "updated", "accumulating", "zeroed", "scratch"};
}

enum class BufferLayout { array_of_structs, struct_of_arrays };
constexpr auto list_enum_names(BufferLayout) { return std::array{"records", "planes"}; }

/// One scalar in a record.
struct RecordField {
  std::optional<Expression> value;  ///< Empty for `_`.
  Scalar type = Scalar::f32;
  std::size_t offset = 0;
  bool is_preserved =
      false;  ///< A mass in a swapped output buffer: the host writes it, and the kernel must not change it.

  /// The body quantity that the field stores, unless its value is any other expression.
  std::optional<Variable> get_quantity() const;

  bool is_force_output() const;
};

/// A buffer consists of an optional header, followed by `record_count` records at `records_offset`.
struct BufferConfig {
  std::string name;
  std::string location;
  BufferRole role = BufferRole::input;
  Scalar type = Scalar::f32;
  BufferLayout layout = BufferLayout::array_of_structs;
  std::vector<RecordField> header_fields;  ///< The manifest's `values`.
  std::vector<RecordField> fields;
  Expression record_count;
  std::size_t records_offset = 0;
  std::size_t stride = 0;
  std::optional<std::size_t> swap_index;  ///< The buffer that this one is swapped with after each step.

  bool is_read_back() const { return role != BufferRole::input && role != BufferRole::scratch; }

  /// The type of all fields, if they have the same type.
  std::optional<Scalar> find_common_type() const;

  /// The byte offset of a field of one record, in a buffer of `total_record_count` records.
  std::size_t get_field_offset(const RecordField& field, std::size_t record_index,
                               std::size_t total_record_count) const {
    if (layout == BufferLayout::array_of_structs)
      return records_offset + field.offset + record_index * stride;
    return records_offset + field.offset * total_record_count + record_index * get_scalar_size(field.type);
  }
};

/// Throws InputError.
std::vector<BufferConfig> read_buffer_configs(const TomlTable& table, ExpressionContext& context);

std::optional<std::size_t> find_buffer_index(std::span<const BufferConfig> buffers, std::string_view name);

/// Whether some buffer's `swap` refers to the buffer at `index`.
bool is_swap_target(std::span<const BufferConfig> buffers, std::size_t index);

}  // namespace plumbline::backends::device
