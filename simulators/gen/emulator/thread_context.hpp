#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "simulators/gen/emulator/decoded_program.hpp"
#include "simulators/gen/emulator/dispatch.hpp"
#include "simulators/gen/emulator/race_detector.hpp"

namespace plumbline::simulators::gen {

/// The inputs of one hardware thread. The member functions are the slow paths of the interpreter, and report
/// a KernelFault at the source line of `instruction_index`.
struct ThreadContext {
  const DecodedProgram& program;
  const Dispatch& dispatch;
  std::array<std::size_t, 3> group_id{};
  unsigned thread_index = 0;  ///< The index of the thread within its thread group.
  std::uint64_t max_instruction_count = 0;
  RaceDetector* race_detector = nullptr;  ///< Null unless Dispatch::detect_races is set.

  /// Records an access to `dword`, and throws if it conflicts with an earlier one. Requires a race detector.
  void check_data_race(std::size_t instruction_index, const std::uint32_t& dword) const;

  /// Throws KernelFault for a buffer access by `channel` whose `byte_offset` is misaligned or out of bounds.
  [[noreturn]] void throw_access_fault(std::size_t instruction_index, unsigned channel,
                                       std::uint64_t byte_offset) const;

  [[noreturn]] void throw_infinite_loop_fault(std::size_t instruction_index) const;
};

}  // namespace plumbline::simulators::gen
