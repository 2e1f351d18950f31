#include "snapshots/binary_records.hpp"

#include <cstdint>

namespace plumbline::snapshots {
namespace {

template <class Unsigned>
double load_integer(std::string_view bytes, std::size_t offset, const NumberType& type) {
  const auto bits = load_value<Unsigned>(bytes, offset, type.byte_order);
  return type.kind == 'u' ? static_cast<double>(bits) : static_cast<std::make_signed_t<Unsigned>>(bits);
}

double load_number(std::string_view bytes, std::size_t offset, const NumberType& type) {
  if (type.kind == 'f') {
    return type.size == 4 ? load_value<float>(bytes, offset, type.byte_order)
                          : load_value<double>(bytes, offset, type.byte_order);
  }
  switch (type.size) {
    case 1:
      return load_integer<std::uint8_t>(bytes, offset, type);
    case 2:
      return load_integer<std::uint16_t>(bytes, offset, type);
    case 4:
      return load_integer<std::uint32_t>(bytes, offset, type);
    default:
      return load_integer<std::uint64_t>(bytes, offset, type);
  }
}

}  // namespace

bool NumberType::is_supported() const {
  return kind == 'f' ? size == 4 || size == 8
                     : (kind == 'i' || kind == 'u') && std::has_single_bit(size) && size <= 8;
}

std::size_t RecordArray::append_fields(const RecordField& first_field, std::size_t component_count) {
  const auto& [quantity, type, offset] = first_field;
  for (std::size_t axis = 0; axis < component_count; ++axis) {
    fields.push_back({get_component(quantity, axis), type, offset + axis * type.size});
  }
  return offset + component_count * type.size;
}

void store_records(const InputBuffer& input, RecordArray records, std::size_t first_body_index,
                   SnapshotBuilder& builder) {
  constexpr std::size_t records_per_batch = 1 << 16;
  if (records.bytes.empty()) return;
  std::erase_if(records.fields,
                [&](const RecordField& field) { return !builder.allocate_quantity(field.quantity); });
  std::size_t body_index = first_body_index;
  while (!records.bytes.empty() && !records.fields.empty()) {
    const std::string_view batch = records.bytes.substr(0, records_per_batch * records.stride);
    for (std::size_t offset = 0; offset < batch.size(); offset += records.stride, ++body_index) {
      for (const RecordField& field : records.fields) {
        builder.store_value(body_index, field.quantity,
                            load_number(batch, offset + field.offset, field.type));
      }
    }
    input.release_pages(batch);
    records.bytes.remove_prefix(batch.size());
  }
}

}  // namespace plumbline::snapshots
