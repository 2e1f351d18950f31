#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "simulators/gen/isa/instruction.hpp"

// Rejects instructions that the hardware forbids, and a few legal forms whose behavior is uncertain.
namespace plumbline::simulators::gen {

/// The location of an error within an instruction. `opcode` also stands for the instruction as a whole.
enum class InstructionPart { opcode, destination, first_source, second_source, third_source };

constexpr InstructionPart get_source_part(unsigned source_index) {
  return static_cast<InstructionPart>(std::to_underlying(InstructionPart::first_source) + source_index);
}

struct IllegalInstructionError : std::runtime_error {
  IllegalInstructionError(InstructionPart illegal_part, const std::string& message)
      : std::runtime_error(message), part(illegal_part) {}

  InstructionPart part;
};

/// Throws IllegalInstructionError(part, message) unless `condition` is true.
void require_rule(bool condition, InstructionPart part, std::string_view message);

/// Throws IllegalInstructionError if `instruction` is invalid. The operands of a valid instruction lie within
/// the register file.
void validate_instruction(const Instruction& instruction);

}  // namespace plumbline::simulators::gen
