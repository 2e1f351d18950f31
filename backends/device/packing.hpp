#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/device/kernel_config.hpp"
#include "plumbline/core/bodies.hpp"

// Conversion between bodies and the bytes of one buffer.
namespace plumbline::backends::device {

/// The contents of uninitialized memory of any type: NaN as f32 and as f64, and -1 as an integer.
constexpr std::uint32_t uninitialized_word = 0xFFFFFFFF;

/// The host copy of one buffer.
struct HostBuffer {
  const BufferConfig& config;
  std::size_t record_count;
  std::span<std::byte> bytes;

  std::byte* get_field_address(const RecordField& field, std::size_t record_index) const {
    return bytes.data() + config.get_field_offset(field, record_index, record_count);
  }
};

/// Writes the initial contents that the buffer's role specifies.
void pack_buffer(const HostBuffer& buffer, const Bodies& bodies, PaddingMode padding_mode,
                 const VariableValues& values);

/// Writes the poison value to each field of the first `body_count` records that the kernel must write.
void poison_outputs(const HostBuffer& buffer, std::size_t body_count);

/// Loads a result. Unlike load_scalar, it converts an f32 poison value to the f64 one.
double load_result(Scalar type, const std::byte* address);

}  // namespace plumbline::backends::device
