#include "simulators/gen/isa/encoding.hpp"

#include <algorithm>
#include <initializer_list>

namespace plumbline::simulators::gen {
namespace {

/// Bits [offset, offset + width) of an Encoding.
struct BitField {
  unsigned offset;
  unsigned width;
};

template <class Value>
using ValueList = std::initializer_list<Value>;

class Encoder {
 public:
  template <class Value>
  void map_value(BitField field, const Value& value, ValueList<Value> /*valid_values*/ = {}) {
    for (unsigned bit = 0; bit < field.width; ++bit) {
      const unsigned bit_index = field.offset + bit;
      encoding_[bit_index / 32] |= (static_cast<std::uint32_t>(value) >> bit & 1U) << bit_index % 32;
    }
  }

  /// `field` contains the index of `value` in `values`.
  void map_index(BitField field, const unsigned& value, ValueList<unsigned> values) {
    map_value(field, std::ranges::find(values, value) - values.begin());
  }

  void map_constant(BitField field, unsigned value) { map_value(field, value); }

  /// For a member that is not encoded because the instruction format allows only `value`.
  template <class Value>
  void map_implicit(const Value& /*member*/, const Value& /*value*/) {}

  const Encoding& get_encoding() const { return encoding_; }

 private:
  Encoding encoding_{};
};

/// Reads bit fields from an Encoding, without checking constant fields or reporting invalid values.
/// decode_instruction detects both errors by encoding the result again.
class Decoder {
 public:
  explicit Decoder(const Encoding& encoding) : encoding_(encoding) {}

  template <class Value>
  void map_value(BitField field, Value& value, ValueList<Value> valid_values = {}) {
    std::uint32_t bits = 0;
    for (unsigned bit = 0; bit < field.width; ++bit) {
      const unsigned bit_index = field.offset + bit;
      bits |= (encoding_[bit_index / 32] >> bit_index % 32 & 1U) << bit;
    }
    const auto decoded_value = static_cast<Value>(bits);
    if (std::empty(valid_values) || std::ranges::contains(valid_values, decoded_value)) value = decoded_value;
  }

  void map_index(BitField field, unsigned& value, ValueList<unsigned> values) {
    unsigned index = 0;
    map_value(field, index);
    if (index < values.size()) value = std::data(values)[index];
  }

  void map_constant(BitField /*field*/, unsigned /*value*/) {}

  template <class Value>
  void map_implicit(Value& member, const Value& value) {
    member = value;
  }

 private:
  Encoding encoding_;
};

// The functions below define the bit layout for both directions. `codec` is an Encoder with a const
// Instruction, or a Decoder with a mutable one.

void map_file_and_type(auto& codec, unsigned bit_offset, auto& operand) {
  using enum DataType;
  codec.map_value({bit_offset, 2}, operand.file,
                  {RegisterFile::architecture, RegisterFile::general, RegisterFile::immediate});
  codec.map_value({bit_offset + 2, 3}, operand.type, {ud, d, uw, w, ub, b, f});
}

void map_source(auto& codec, unsigned source_index, auto& source) {
  map_file_and_type(codec, 37 + 5 * source_index, source);
  if (source.file == RegisterFile::immediate) return codec.map_value({96, 32}, source.immediate);
  const unsigned bit_offset = 64 + 32 * source_index;
  codec.map_value({bit_offset, 5}, source.byte_offset);
  codec.map_value({bit_offset + 5, 8}, source.register_number);
  codec.map_value({bit_offset + 14, 1}, source.is_negated);
  codec.map_index({bit_offset + 16, 2}, source.region.horizontal_stride, {0, 1, 2, 4});
  codec.map_index({bit_offset + 18, 3}, source.region.width, {1, 2, 4, 8, 16});
  codec.map_index({bit_offset + 21, 4}, source.region.vertical_stride, {0, 1, 2, 4, 8, 16, 32});
}

void map_align1_operands(auto& codec, auto& instruction) {
  codec.map_value({89, 2}, instruction.flag_index);
  map_file_and_type(codec, 32, instruction.destination);
  codec.map_value({48, 5}, instruction.destination.byte_offset);
  codec.map_value({53, 8}, instruction.destination.register_number);
  codec.map_index({61, 2}, instruction.destination.region.vertical_stride, {0, 1, 2, 4});
  for (unsigned index = 0; index < get_source_count(instruction.opcode); ++index) {
    map_source(codec, index, instruction.sources[index]);
  }
}

/// The three-source format, restricted to complete float registers without a swizzle or write mask.
void map_three_source_operands(auto& codec, auto& instruction) {
  constexpr unsigned identity_swizzle = 0xE4;
  const auto map_float_register = [&](unsigned bit_offset, auto& operand) {
    codec.map_value({bit_offset, 8}, operand.register_number);
    codec.map_implicit(operand.file, RegisterFile::general);
    codec.map_implicit(operand.type, DataType::f);
  };
  codec.map_constant({8, 1}, 1);  // Access mode: Align16
  codec.map_value({33, 2}, instruction.flag_index);
  codec.map_constant({49, 4}, 0xF);  // Write mask: xyzw
  map_float_register(56, instruction.destination);
  for (unsigned index = 0; index < 3; ++index) {
    codec.map_constant({65 + 21 * index, 8}, identity_swizzle);
    map_float_register(76 + 21 * index, instruction.sources[index]);
    codec.map_implicit(instruction.sources[index].region, packed_source_region);
  }
}

void map_function_control(auto& codec, auto& instruction) {
  constexpr BitField field{24, 4};
  if (instruction.opcode == Opcode::math) {
    using enum MathFunction;
    codec.map_value(field, instruction.math_function, {inv, sqrt, rsq});
  } else if (instruction.opcode == Opcode::send) {
    using enum SharedFunction;
    codec.map_value(field, instruction.shared_function, {thread_spawner, data_cache, data_cache_1});
  } else {
    using enum Condition;
    codec.map_value(field, instruction.condition, {none, eq, ne, gt, ge, lt, le});
  }
}

void map_instruction(auto& codec, auto& instruction) {
  using enum Opcode;
  codec.map_value(
      {0, 7}, instruction.opcode,
      {mov, sel, bit_not, bit_and, bit_or, bit_xor, shr, shl, asr, cmp, jmpi, send, math, add, mul, mad});
  codec.map_value({16, 4}, instruction.predicate,
                  {Predicate::none, Predicate::per_channel, Predicate::any_of_16});
  codec.map_value({20, 1}, instruction.is_predicate_inverted);
  codec.map_index({21, 3}, instruction.channel_count, {1, 2, 4, 8, 16});
  map_function_control(codec, instruction);
  if (instruction.opcode == mad) return map_three_source_operands(codec, instruction);
  map_align1_operands(codec, instruction);
  if (instruction.opcode == jmpi) codec.map_constant({9, 1}, 1);  // Mask control: NoMask
  if (instruction.opcode == cmp && instruction.destination.is_null()) {
    codec.map_constant({14, 2}, 2);  // Thread control: Switch
  }
}

}  // namespace

Encoding encode_instruction(const Instruction& instruction) {
  Encoder encoder;
  map_instruction(encoder, instruction);
  return encoder.get_encoding();
}

std::optional<Instruction> decode_instruction(const Encoding& encoding) {
  Instruction instruction;
  Decoder decoder(encoding);
  map_instruction(decoder, instruction);
  return encode_instruction(instruction) == encoding ? std::optional(instruction) : std::nullopt;
}

}  // namespace plumbline::simulators::gen
