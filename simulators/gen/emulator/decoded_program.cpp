#include "simulators/gen/emulator/decoded_program.hpp"

#include <fmt/core.h>

#include "simulators/gen/isa/validation.hpp"
#include "support/errors.hpp"

namespace plumbline::simulators::gen {
namespace {

std::uint32_t extend_immediate(const Operand& operand) {
  if (operand.type == DataType::w) return static_cast<std::int16_t>(operand.immediate);
  return operand.type == DataType::uw ? static_cast<std::uint16_t>(operand.immediate) : operand.immediate;
}

DecodedOperand resolve_operand(const Operand& operand, unsigned channel_count) {
  using enum AccessPattern;
  if (operand.file == RegisterFile::immediate) {
    return {.pattern = immediate, .type = operand.type, .immediate = extend_immediate(operand)};
  }
  DecodedOperand result{.type = operand.type, .is_negated = operand.is_negated};
  if (operand.file != RegisterFile::general && !operand.is_flag()) return result;

  const unsigned register_address =
      operand.is_flag() ? flag_registers_address + 4 * (operand.register_number - first_flag_register)
                        : operand.register_number * register_bytes;
  for (unsigned channel = 0; channel < channel_count; ++channel) {
    result.addresses[channel] = register_address + operand.get_channel_offset(channel);
  }
  // The stride of a valid destination is not zero, so only a source can be a broadcast.
  result.pattern = get_type_size(operand.type) != 4   ? scattered
                   : operand.is_broadcast()           ? broadcast
                   : operand.is_packed(channel_count) ? packed
                                                      : scattered;
  return result;
}

/// Resolves only the first dword of each channel. The others follow at multiples of 4 * channel_count bytes.
DecodedOperand resolve_message_operand(const Operand& operand, unsigned channel_count) {
  return resolve_operand(
      {.file = operand.file, .register_number = operand.register_number, .region = packed_destination_region},
      channel_count);
}

void resolve_send(const Instruction& send, DecodedInstruction& result) {
  result.message = find_message(send);
  if (result.message == nullptr) return;
  const unsigned binding_index = get_binding_index(send);
  require_rule(
      binding_index >= first_binding_index, InstructionPart::opcode,
      fmt::format("binding index = {:#x}; expected a value >= {:#x}", binding_index, first_binding_index));
  result.buffer_index = binding_index - first_binding_index;
  result.destination = resolve_message_operand(send.destination, send.channel_count);
  result.sources[0] = resolve_message_operand(send.sources[0], send.channel_count);
}

DecodedInstruction resolve_instruction(const Instruction& instruction, std::size_t instruction_index) {
  DecodedInstruction result{.opcode = instruction.opcode,
                            .predicate = instruction.predicate,
                            .is_predicate_inverted = instruction.is_predicate_inverted,
                            .flag_index = instruction.flag_index,
                            .channel_count = instruction.channel_count,
                            .condition = instruction.condition,
                            .math_function = instruction.math_function};
  if (instruction.opcode == Opcode::jmpi) {
    const auto distance_bytes = static_cast<std::int32_t>(instruction.sources[1].immediate);
    result.target_index =
        instruction_index + 1 + distance_bytes / static_cast<std::int32_t>(sizeof(Encoding));
  } else if (instruction.opcode == Opcode::send) {
    resolve_send(instruction, result);
  } else {
    result.destination = resolve_operand(instruction.destination, instruction.channel_count);
    for (unsigned index = 0; index < get_source_count(instruction.opcode); ++index) {
      result.sources[index] = resolve_operand(instruction.sources[index], instruction.channel_count);
    }
  }
  return result;
}

}  // namespace

DecodedProgram::DecodedProgram(Program program) : encoded_program(std::move(program)) {
  constexpr InstructionPart part = InstructionPart::opcode;
  const std::size_t instruction_count = encoded_program.code.size();
  try {
    require_rule(instruction_count > 0, part, "the program has no instructions");
    require_rule(encoded_program.curbe_register_count < general_register_count, part,
                 "the CURBE slice does not fit in the register file");
    for (const Encoding& encoding : encoded_program.code) {
      const std::optional<Instruction> instruction = decode_instruction(encoding);
      require_rule(instruction.has_value(), part, "the emulator does not implement this instruction");
      validate_instruction(*instruction);
      require_rule(instructions.size() + 1 < instruction_count || is_end_of_thread(*instruction), part,
                   "the last instruction must end the thread");
      const DecodedInstruction resolved_instruction = resolve_instruction(*instruction, instructions.size());
      require_rule(resolved_instruction.target_index < instruction_count, part,
                   "the jump target is outside the program");
      instructions.push_back(resolved_instruction);
    }
  } catch (const IllegalInstructionError& error) {
    throw InputError(fmt::format("{}: {}", format_location(instructions.size()), error.what()));
  }
}

std::span<const std::uint32_t> DecodedProgram::get_curbe_slice(unsigned thread_index) const {
  const std::span<const std::uint32_t> curbe = encoded_program.curbe;
  const std::size_t slice_size = encoded_program.curbe_register_count * dwords_per_register;
  const auto remainder = curbe.subspan(std::min(thread_index * slice_size, curbe.size()));
  return remainder.first(std::min(slice_size, remainder.size()));
}

std::string DecodedProgram::format_location(std::size_t instruction_index) const {
  const std::vector<unsigned>& line_numbers = encoded_program.line_numbers;
  if (instruction_index >= line_numbers.size()) return fmt::format("instruction {}", instruction_index);
  return fmt::format("{}:{}", encoded_program.file_name, line_numbers[instruction_index]);
}

}  // namespace plumbline::simulators::gen
