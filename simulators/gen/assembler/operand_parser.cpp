#include "simulators/gen/assembler/operand_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "simulators/gen/isa/regions.hpp"
#include "simulators/gen/isa/validation.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr auto type_suffixes = std::to_array<std::pair<std::string_view, DataType>>({{"us", DataType::uw},
                                                                                     {"ss", DataType::w},
                                                                                     {"ub", DataType::ub},
                                                                                     {"sb", DataType::b},
                                                                                     {"u", DataType::ud},
                                                                                     {"d", DataType::d},
                                                                                     {"s", DataType::d},
                                                                                     {"f", DataType::f}});

constexpr auto unsupported_architecture_registers = std::to_array<std::string_view>(
    {"a0", "acc0", "acc1", "ce", "sp", "sr0", "cr0", "n0", "n1", "ip", "tdr", "tm0"});

/// The number in a name such as r12. At least one digit is required.
std::optional<unsigned> parse_register_number(std::string_view name, std::string_view prefix) {
  return name == prefix ? std::nullopt : parse_index_suffix(name, prefix);
}

Operand make_word_immediate(std::int64_t value) {
  const std::uint32_t word = static_cast<std::uint16_t>(value);
  return {.file = RegisterFile::immediate,
          .type = value < 0 ? DataType::w : DataType::uw,
          .immediate = word << 16U | word};
}

}  // namespace

Operand OperandParser::resolve_register(const Token& name) const {
  if (const auto number = symbols_.find_register(name))
    return {.file = RegisterFile::general, .register_number = *number};
  if (name.text == "null") return {};
  if (name.text == "f0") return {.register_number = first_flag_register};
  if (name.text == "f1") return {.register_number = first_flag_register + 1};
  if (const auto number = parse_register_number(name.text, "r")) {
    if (*number < reserved_register) return {.file = RegisterFile::general, .register_number = *number};
    tokens_.throw_error(name, fmt::format("register '{}' is out of range; expected r0 to r{}", name.text,
                                          reserved_register - 1));
  }
  if (std::ranges::contains(unsupported_architecture_registers, name.text) ||
      parse_register_number(name.text, "fc")) {
    tokens_.throw_error(name, fmt::format("architecture register '{}' is not supported", name.text));
  }
  if (name.text == "imm_uvec" || name.text == "imm_ivec") {
    tokens_.throw_error(name, fmt::format("vector literal '{}' is not supported; use a curbe", name.text));
  }
  tokens_.throw_error(name, fmt::format("unknown register '{}'{}", name.text,
                                        symbols_.format_register_suggestion(name.text)));
}

Operand OperandParser::parse_typed_register() {
  const Token name = tokens_.expect_identifier("a register");
  Operand operand = resolve_register(name);
  if (tokens_.is_next_token("["))
    tokens_.throw_error(tokens_.peek_token(), "indirect addressing is not supported");
  if (!tokens_.accept_token(".")) {
    tokens_.throw_error(name, fmt::format("'{}' needs a type suffix, such as .f or .u", name.text));
  }
  const Token suffix = tokens_.expect_identifier("a type");
  if (suffix.text.starts_with("fd")) tokens_.throw_error(suffix, "type 'fd' (double) is not supported");
  if (tokens_.is_next_token("(")) tokens_.throw_error(tokens_.peek_token(), "swizzles are not supported");
  for (const auto& [type_name, type] : type_suffixes) {
    const std::optional<unsigned> element_index = parse_index_suffix(suffix.text, type_name);
    if (!element_index) continue;
    const unsigned byte_offset = *element_index * get_type_size(type);
    if (operand.file != RegisterFile::general && byte_offset >= (operand.is_null() ? 1 : 4)) {
      tokens_.throw_error(suffix, fmt::format("'{}' has no element {}", name.text, *element_index));
    }
    operand.type = type;
    operand.register_number += byte_offset / register_bytes;
    operand.byte_offset = byte_offset % register_bytes;
    return operand;
  }
  tokens_.throw_error(suffix,
                      fmt::format("unknown type '{}'; expected u, d, s, us, ss, ub, sb or f", suffix.text));
}

void OperandParser::check_register_limit(const Token& location, const Operand& operand,
                                         unsigned max_byte_offset) const {
  const unsigned last_register = operand.register_number + max_byte_offset / register_bytes;
  if (operand.file != RegisterFile::general || last_register < reserved_register) return;
  tokens_.throw_error(location, fmt::format("the operand extends to r{}, but the last usable register is r{}",
                                            last_register, reserved_register - 1));
}

Operand OperandParser::parse_destination(unsigned channel_count) {
  const Token first_token = tokens_.peek_token();
  Operand operand = parse_typed_register();
  operand.region = packed_destination_region;
  if (tokens_.accept_token("<")) {
    operand.region.vertical_stride = tokens_.parse_integer("the destination stride", {1, 4});
    tokens_.expect_token(">");
  }
  check_register_limit(first_token, operand, operand.get_channel_offset(channel_count - 1));
  return operand;
}

Operand OperandParser::parse_source(unsigned channel_count) {
  const Token first_token = tokens_.peek_token();
  Operand operand = parse_typed_register();
  operand.region = {channel_count, channel_count, 1};
  if (tokens_.accept_token("<")) {
    operand.region.vertical_stride = tokens_.parse_integer("the vertical stride", {0, 32});
    tokens_.expect_token(",");
    operand.region.width = tokens_.parse_integer("the region width", {1, max_channel_count});
    tokens_.expect_token(",");
    operand.region.horizontal_stride = tokens_.parse_integer("the horizontal stride", {0, 4});
    tokens_.expect_token(">");
  }
  operand.region = legalize_region(operand, channel_count);
  check_register_limit(first_token, operand, operand.get_channel_offset(channel_count - 1));
  return operand;
}

Operand OperandParser::parse_message_operand(unsigned register_count) {
  const Token first_token = tokens_.peek_token();
  Operand operand = parse_typed_register();
  if (tokens_.is_next_token("<"))
    tokens_.throw_error(tokens_.peek_token(), "an operand of send cannot have a region");
  operand.type = DataType::ud;
  check_register_limit(first_token, operand, std::max(register_count, 1U) * register_bytes - 1);
  return operand;
}

unsigned OperandParser::parse_flag_index() {
  const unsigned register_index = tokens_.is_next_token("f1") ? 1 : 0;
  if (!tokens_.accept_token("f0") && !tokens_.accept_token("f1")) {
    tokens_.throw_unexpected_token("a flag (f0.0, f0.1, f1.0 or f1.1)");
  }
  tokens_.expect_token(".");
  return 2 * register_index + tokens_.parse_integer("the flag subregister", {0, 1});
}

Literal negate_literal(Literal literal) {
  literal.bits = literal.is_float ? literal.bits ^ sign_bit : 0 - literal.bits;
  return literal;
}

Operand make_immediate_operand(const Literal& literal, const Instruction& instruction) {
  using enum Opcode;
  if (literal.is_float)
    return {.file = RegisterFile::immediate, .type = DataType::f, .immediate = literal.bits};

  const Opcode opcode = instruction.opcode;
  const DataType operand_type =
      opcode == mov || opcode == bit_not ? instruction.destination.type : instruction.sources[0].type;
  const auto value = static_cast<std::int32_t>(literal.bits);
  const bool fits_in_word = value >= INT16_MIN && value <= UINT16_MAX;
  if (opcode == mul && operand_type != DataType::f) {
    if (fits_in_word) return make_word_immediate(value);
    throw IllegalInstructionError(
        InstructionPart::second_source,
        fmt::format("integer mul reads only 16 bits of its second source, and {} does not fit",
                    literal.written_value));
  }
  // A 32-bit immediate would widen the execution type of a 16-bit instruction.
  const bool is_word_instruction =
      get_type_size(operand_type) < 4 && (get_type_size(instruction.destination.type) < 4 || opcode == cmp);
  if (is_word_instruction && fits_in_word) return make_word_immediate(value);
  const bool is_unsigned_comparison =
      (opcode == cmp || opcode == sel) && operand_type == DataType::ud && literal.written_value > INT32_MAX;
  return {.file = RegisterFile::immediate,
          .type = is_unsigned_comparison ? DataType::ud : DataType::d,
          .immediate = literal.bits};
}

}  // namespace plumbline::simulators::gen
