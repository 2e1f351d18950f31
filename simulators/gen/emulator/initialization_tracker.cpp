#include "simulators/gen/emulator/initialization_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "support/errors.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr std::uint8_t initialized_byte = 0xFF;

/// Calls visit(channel, address, size) for each register element of `operand`. The operands of a message have
/// `row_count` elements per channel.
template <class Visitor>
void for_each_element(const DecodedOperand& operand, unsigned channel_count, unsigned row_count,
                      const Visitor& visit) {
  if (operand.pattern == AccessPattern::none || operand.pattern == AccessPattern::immediate) return;
  for (unsigned row = 0; row < row_count; ++row) {
    for (unsigned channel = 0; channel < channel_count; ++channel) {
      visit(channel, operand.addresses[channel] + 4 * channel_count * row, get_type_size(operand.type));
    }
  }
}

std::string format_element_name(const Program& program, unsigned address, unsigned size) {
  if (address >= flag_registers_address) return fmt::format("f{}", (address - flag_registers_address) / 4);
  const unsigned register_number = address / register_bytes;
  const std::string& name = program.register_names[register_number];
  return fmt::format("element {} of r{}{}", address % register_bytes / size, register_number,
                     name.empty() ? "" : " (" + name + ")");
}

}  // namespace

InitializationTracker::InitializationTracker(const DecodedProgram& program, unsigned thread_index)
    : program_(program), thread_index_(thread_index), is_verified_(program.instructions.size()) {
  std::fill_n(shadow_bits_.begin(), register_bytes + program.get_curbe_slice(thread_index).size_bytes(),
              initialized_byte);
}

bool InitializationTracker::is_initialized(unsigned address, unsigned size) const {
  // These four offsets cover an element of 1, 2 or 4 bytes without a branch.
  return (shadow_bits_[address] & shadow_bits_[address + (size - 1) / 2] & shadow_bits_[address + size / 2] &
          shadow_bits_[address + size - 1]) == initialized_byte;
}

void InitializationTracker::verify_instruction(std::size_t instruction_index, unsigned channel_mask) {
  const DecodedInstruction& instruction = program_.instructions[instruction_index];
  if (instruction.predicate != Predicate::none) check_predicate_flags(instruction_index);
  const Message* message = instruction.message;
  const unsigned data_row_count = message != nullptr ? message->dwords_per_channel : 1;
  const unsigned source_row_count = message != nullptr && message->is_store() ? 1 + data_row_count : 1;
  const auto is_enabled = [&](unsigned channel) { return (channel_mask >> channel & 1U) != 0; };
  bool is_fully_initialized = true;
  const auto check_read = [&](unsigned channel, unsigned address, unsigned size) {
    if (is_initialized(address, size)) return;
    if (is_enabled(channel)) throw_uninitialized_read(instruction_index, address, size);
    is_fully_initialized = false;
  };
  const auto record_write = [&](unsigned channel, unsigned address, unsigned size) {
    if (is_enabled(channel)) {
      std::fill_n(&shadow_bits_[address], size, initialized_byte);
    } else {
      is_fully_initialized = is_fully_initialized && is_initialized(address, size);
    }
  };
  for (const DecodedOperand& source : instruction.sources) {
    for_each_element(source, instruction.channel_count, source_row_count, check_read);
  }
  for_each_element(instruction.destination, instruction.channel_count, data_row_count, record_write);
  if (instruction.opcode == Opcode::cmp) {
    shadow_bits_[get_flag_address(instruction.flag_index)] |= channel_mask & 0xFFU;
    shadow_bits_[get_flag_address(instruction.flag_index) + 1] |= channel_mask >> 8U;
  }
  is_verified_[instruction_index] = is_fully_initialized ? 1 : 0;
}

void InitializationTracker::check_predicate_flags(std::size_t instruction_index) const {
  const DecodedInstruction& instruction = program_.instructions[instruction_index];
  const unsigned tested_bit_count =
      instruction.predicate == Predicate::any_of_16 ? max_channel_count : instruction.channel_count;
  const unsigned address = get_flag_address(instruction.flag_index);
  const unsigned first_uninitialized_bit =
      std::countr_one(shadow_bits_[address] | unsigned{shadow_bits_[address + 1]} << 8U);
  if (first_uninitialized_bit >= tested_bit_count) return;
  throw KernelFault(
      KernelFault::Kind::uninitialized,
      fmt::format("{}: the kernel tests {} bits of flag f{}.{}, and bit {} is uninitialized",
                  program_.format_location(instruction_index), tested_bit_count, instruction.flag_index / 2,
                  instruction.flag_index % 2, first_uninitialized_bit));
}

void InitializationTracker::throw_uninitialized_read(std::size_t instruction_index, unsigned address,
                                                     unsigned size) const {
  const Program& program = program_.encoded_program;
  std::string message =
      fmt::format("{}: the kernel reads {}, which is uninitialized",
                  program_.format_location(instruction_index), format_element_name(program, address, size));
  if (address / register_bytes <= program.curbe_register_count) {
    message += fmt::format(
        " in thread {}: 'threads {}' gives each thread its own slice of the CURBE, which needs {} bytes and "
        "has {}",
        thread_index_, program.threads_per_group,
        program.threads_per_group * program.curbe_register_count * register_bytes, 4 * program.curbe.size());
  }
  throw KernelFault(KernelFault::Kind::uninitialized, message);
}

}  // namespace plumbline::simulators::gen
