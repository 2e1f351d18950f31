#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "simulators/gen/emulator/decoded_program.hpp"

namespace plumbline::simulators::gen {

/// Detects reads of uninitialized registers in one thread, with one shadow bit per register bit.
class InitializationTracker {
 public:
  /// Initially, only r0 and the thread's CURBE slice are initialized.
  InitializationTracker(const DecodedProgram& program, unsigned thread_index);

  /// Throws KernelFault if a channel in `channel_mask` reads an uninitialized element. Otherwise marks the
  /// elements that those channels write as initialized.
  void track_instruction(std::size_t instruction_index, unsigned channel_mask) {
    if (is_verified_[instruction_index] == 0) verify_instruction(instruction_index, channel_mask);
  }

 private:
  void verify_instruction(std::size_t instruction_index, unsigned channel_mask);
  void check_predicate_flags(std::size_t instruction_index) const;
  bool is_initialized(unsigned address, unsigned size) const;
  [[noreturn]] void throw_uninitialized_read(std::size_t instruction_index, unsigned address,
                                             unsigned size) const;

  const DecodedProgram& program_;
  unsigned thread_index_;
  std::array<std::uint8_t, flag_registers_address + 8> shadow_bits_{};

  /// Per instruction, whether the operands of all its channels are initialized. Shadow bits are never
  /// cleared, so such an instruction is not checked again.
  std::vector<std::uint8_t> is_verified_;
};

}  // namespace plumbline::simulators::gen
