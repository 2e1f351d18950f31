#pragma once

#include <array>
#include <cstdint>

// The subset of the Intel Gen7.5 instruction set that the assembler emits and the emulator executes. The
// value of each enumerator is its encoding.
namespace plumbline::simulators::gen {

inline constexpr unsigned general_register_count = 128;
inline constexpr unsigned register_bytes = 32;
inline constexpr unsigned dwords_per_register = register_bytes / 4;
inline constexpr unsigned max_channel_count = 16;
inline constexpr std::uint32_t sign_bit = 0x8000'0000;

enum class Opcode {
  mov = 0x01,
  sel = 0x02,
  bit_not = 0x04,
  bit_and = 0x05,
  bit_or = 0x06,
  bit_xor = 0x07,
  shr = 0x08,
  shl = 0x09,
  asr = 0x0C,
  cmp = 0x10,
  jmpi = 0x20,
  send = 0x31,
  math = 0x38,
  add = 0x40,
  mul = 0x41,
  mad = 0x5B,
};

enum class Condition { none, eq, ne, gt, ge, lt, le };
enum class MathFunction { inv = 1, sqrt = 4, rsq = 5 };
enum class SharedFunction { thread_spawner = 0x7, data_cache = 0xA, data_cache_1 = 0xC };
enum class Predicate { none = 0, per_channel = 1, any_of_16 = 10 };
enum class RegisterFile { architecture = 0, general = 1, immediate = 3 };

/// Unsigned and signed dwords (32 bits), words (16 bits) and bytes, and 32-bit floats.
enum class DataType { ud = 0, d = 1, uw = 2, w = 3, ub = 4, b = 5, f = 7 };

// Register numbers in the architecture register file.
inline constexpr unsigned null_register = 0x00;
inline constexpr unsigned first_flag_register = 0x30;  ///< f0; f1 is the next number.
inline constexpr unsigned ip_register = 0xA0;

/// The size of one element in bytes.
constexpr unsigned get_type_size(DataType type) {
  using enum DataType;
  return type == ub || type == b ? 1 : type == uw || type == w ? 2 : 4;
}

constexpr bool is_signed_integer(DataType type) {
  return type == DataType::d || type == DataType::w || type == DataType::b;
}

/// Maps channels to elements, as rows of `width` channels. Strides are in elements. The default broadcasts
/// one element.
struct Region {
  unsigned vertical_stride = 0;
  unsigned width = 1;
  unsigned horizontal_stride = 0;

  constexpr unsigned get_element_index(unsigned channel) const {
    return channel / width * vertical_stride + channel % width * horizontal_stride;
  }
  friend bool operator==(const Region&, const Region&) = default;
};

/// A destination has only one stride, which is stored as the vertical stride of rows of width 1.
inline constexpr Region packed_destination_region{1, 1, 0};

/// Consecutive dwords, as a source region whose rows are complete registers.
inline constexpr Region packed_source_region{8, 8, 1};

struct Operand {
  RegisterFile file = RegisterFile::architecture;
  DataType type = DataType::ud;
  unsigned register_number = null_register;
  unsigned byte_offset = 0;  ///< The offset of the first element within register `register_number`.
  Region region;
  bool is_negated = false;
  std::uint32_t immediate = 0;  ///< A 16-bit value is replicated in both halves.

  bool is_null() const { return file == RegisterFile::architecture && register_number == null_register; }
  bool is_flag() const {
    return file == RegisterFile::architecture && (register_number & ~1U) == first_flag_register;
  }

  /// The offset of a channel's element in bytes, from the start of register `register_number`.
  unsigned get_channel_offset(unsigned channel) const {
    return byte_offset + region.get_element_index(channel) * get_type_size(type);
  }

  bool is_broadcast() const { return region == Region{}; }

  /// Whether the first `channel_count` channels access consecutive elements.
  bool is_packed(unsigned channel_count) const {
    for (unsigned channel = 0; channel < channel_count; ++channel) {
      if (region.get_element_index(channel) != channel) return false;
    }
    return true;
  }

  friend bool operator==(const Operand&, const Operand&) = default;
};

struct Instruction {
  Opcode opcode = Opcode::mov;
  unsigned channel_count = 1;  ///< The number of SIMD channels, which Intel calls the execution size.
  Predicate predicate = Predicate::none;
  bool is_predicate_inverted = false;
  /// The flag register that `predicate` reads and `condition` writes: 0 to 3 for f0.0, f0.1, f1.0 and f1.1.
  unsigned flag_index = 0;

  // `condition`, `math_function` and `shared_function` share one bit field. The opcode determines which of
  // them is encoded.
  Condition condition = Condition::none;
  MathFunction math_function = MathFunction::inv;
  SharedFunction shared_function = SharedFunction::data_cache;

  Operand destination{.region = packed_destination_region};
  std::array<Operand, 3> sources;

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

constexpr unsigned get_source_count(Opcode opcode) {
  if (opcode == Opcode::mad) return 3;
  return opcode == Opcode::mov || opcode == Opcode::bit_not || opcode == Opcode::math ? 1 : 2;
}

}  // namespace plumbline::simulators::gen
