#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "simulators/gen/isa/messages.hpp"
#include "simulators/gen/isa/program.hpp"

// Instructions with precomputed operand addresses. An address is a byte offset into a thread's register file.
namespace plumbline::simulators::gen {

/// The flag registers follow the general registers, so that operands address both in the same way.
inline constexpr unsigned flag_registers_address = general_register_count * register_bytes;

/// The address of the 16-bit flag that Instruction::flag_index selects.
constexpr unsigned get_flag_address(unsigned flag_index) { return flag_registers_address + 2 * flag_index; }

enum class AccessPattern : std::uint8_t {
  immediate,
  broadcast,  ///< One dword for all channels.
  packed,     ///< Consecutive dwords.
  scattered,  ///< Any other region or element size.
  none,       ///< A null or unused operand.
};

struct DecodedOperand {
  AccessPattern pattern = AccessPattern::none;
  DataType type = DataType::ud;
  bool is_negated = false;
  std::uint32_t immediate = 0;  ///< The value of an immediate operand, extended to 32 bits.
  /// The register file address of each channel's element.
  std::array<std::uint16_t, max_channel_count> addresses{};
};

struct DecodedInstruction {
  Opcode opcode;
  Predicate predicate;
  bool is_predicate_inverted;
  unsigned flag_index;
  unsigned channel_count;
  Condition condition;
  MathFunction math_function;
  DecodedOperand destination;
  std::array<DecodedOperand, 3> sources;
  const Message* message = nullptr;  ///< Set for a send, unless it ends the thread.
  unsigned buffer_index = 0;         ///< For a message, an index into Dispatch::buffers.
  std::size_t target_index = 0;      ///< For a jump, the index of the target instruction.
};

struct DecodedProgram {
  /// Throws InputError for an instruction that is illegal or not implemented.
  explicit DecodedProgram(Program program);

  /// "FILE:LINE", or "instruction INDEX" if the program has no line numbers.
  std::string format_location(std::size_t instruction_index) const;

  /// Returns the part of the constant buffer (CURBE) that thread `thread_index` receives. It is truncated,
  /// and may be empty, if the CURBE ends before the slice does.
  std::span<const std::uint32_t> get_curbe_slice(unsigned thread_index) const;

  Program encoded_program;
  std::vector<DecodedInstruction> instructions;
};

}  // namespace plumbline::simulators::gen
