#include "backends/device/packing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "model/poison.hpp"

namespace plumbline::backends::device {
namespace {

constexpr std::byte uninitialized_byte{uninitialized_word & 0xFFU};

void set_body_variables(const Body& body, std::size_t body_index, VariableValues& values) {
  values[Variable::body_index] = static_cast<double>(body_index);
  values[Variable::mass] = body.mass;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    values[position_variables[axis]] = body.position[axis];
    values[velocity_variables[axis]] = body.velocity[axis];
  }
}

/// A power of two that exceeds every coordinate and the softening length. Its small multiples are exactly
/// representable, and close enough to the system's scale that their powers do not overflow.
double compute_padding_distance(const Bodies& bodies, double eps) {
  double max_length = eps;
  for (const Body& body : bodies) {
    max_length = std::max(
        {max_length, std::abs(body.position.x), std::abs(body.position.y), std::abs(body.position.z)});
  }
  return max_length > 0 && std::isfinite(max_length) ? std::ldexp(2.0, std::ilogb(max_length)) : 1;
}

/// A massless body on a grid whose coordinates start at `distance`. Each index has a distinct position.
Body make_padding_body(std::size_t padding_index, double distance) {
  constexpr std::size_t grid_size = 256;
  const auto compute_coordinate = [distance](std::size_t grid_index) {
    return distance * (1 + static_cast<double>(grid_index) / grid_size);
  };
  return {.position = {compute_coordinate(padding_index % grid_size),
                       compute_coordinate(padding_index / grid_size % grid_size),
                       compute_coordinate(padding_index / grid_size / grid_size)}};
}

void pack_records(const HostBuffer& buffer, const Bodies& bodies, PaddingMode padding_mode,
                  VariableValues values) {
  const double distance =
      padding_mode == PaddingMode::far ? compute_padding_distance(bodies, values[Variable::eps]) : 0;
  const std::size_t record_count = padding_mode == PaddingMode::zero ? bodies.size() : buffer.record_count;
  for (std::size_t index = 0; index < record_count; ++index) {
    const bool is_padding = index >= bodies.size();
    set_body_variables(is_padding ? make_padding_body(index - bodies.size(), distance) : bodies[index], index,
                       values);
    for (const RecordField& field : buffer.config.fields) {
      std::byte* const address = buffer.get_field_address(field, index);
      if (is_padding && padding_mode == PaddingMode::nan) {
        std::fill_n(address, get_scalar_size(field.type), uninitialized_byte);
      } else if (field.value) {
        field.value->store_value(values, field.type, address);
      }
    }
  }
}

}  // namespace

void pack_buffer(const HostBuffer& buffer, const Bodies& bodies, PaddingMode padding_mode,
                 const VariableValues& values) {
  const BufferRole role = buffer.config.role;
  const bool is_uninitialized = role == BufferRole::output || role == BufferRole::scratch;
  std::ranges::fill(buffer.bytes, is_uninitialized ? uninitialized_byte : std::byte{0});
  for (const RecordField& field : buffer.config.header_fields) {
    if (field.value) field.value->store_value(values, field.type, &buffer.bytes[field.offset]);
  }
  if (!buffer.config.fields.empty() && (role == BufferRole::input || role == BufferRole::updated)) {
    pack_records(buffer, bodies, padding_mode, values);
  }
}

void poison_outputs(const HostBuffer& buffer, std::size_t body_count) {
  const BufferRole role = buffer.config.role;
  for (const RecordField& field : buffer.config.fields) {
    const bool is_output = (role == BufferRole::output && field.get_quantity() && !field.is_preserved) ||
                           (role == BufferRole::updated && field.is_force_output());
    if (!is_output || !is_floating_point(field.type)) continue;
    const void* const bits =
        field.type == Scalar::f32 ? static_cast<const void*>(&float_poison_bits) : &poison_bits;
    for (std::size_t index = 0; index < body_count; ++index) {
      std::memcpy(buffer.get_field_address(field, index), bits, get_scalar_size(field.type));
    }
  }
}

double load_result(Scalar type, const std::byte* address) {
  const bool is_float_poison =
      type == Scalar::f32 && std::memcmp(address, &float_poison_bits, sizeof(float)) == 0;
  return is_float_poison ? get_poison() : load_scalar(type, address);
}

}  // namespace plumbline::backends::device
