#include "simulators/gen/emulator/thread_context.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace plumbline::simulators::gen {

void ThreadContext::check_data_race(std::size_t instruction_index, const std::uint32_t& dword) const {
  const auto is_store = [&](std::size_t index) { return program.instructions[index].message->is_store(); };
  const AccessKind kind = is_store(instruction_index) ? AccessKind::write : AccessKind::read;
  const std::optional<std::size_t> conflict_index =
      race_detector->record_access(&dword, kind, instruction_index);
  if (!conflict_index) return;
  const Buffer& buffer = dispatch.buffers[program.instructions[instruction_index].buffer_index];
  throw KernelFault(
      KernelFault::Kind::race,
      fmt::format("{}: data race: one thread {} dword {} of buffer '{}', and another {} it at {}",
                  program.format_location(instruction_index),
                  is_store(instruction_index) ? "writes" : "reads", &dword - buffer.dwords.data(),
                  buffer.name, is_store(*conflict_index) ? "writes" : "reads",
                  program.format_location(*conflict_index)));
}

void ThreadContext::throw_access_fault(std::size_t instruction_index, unsigned channel,
                                       std::uint64_t byte_offset) const {
  const DecodedInstruction& instruction = program.instructions[instruction_index];
  const Buffer& buffer = dispatch.buffers[instruction.buffer_index];
  throw KernelFault(
      KernelFault::Kind::out_of_bounds,
      fmt::format(
          "{}: the kernel {} {}, at byte {} of buffer '{}', which has {} bytes (group {}, channel {})",
          program.format_location(instruction_index), instruction.message->is_store() ? "wrote" : "read",
          byte_offset % 4 != 0 ? "a misaligned dword" : "out of bounds", byte_offset, buffer.name,
          buffer.dwords.size_bytes(), group_id[0], channel));
}

void ThreadContext::throw_infinite_loop_fault(std::size_t instruction_index) const {
  throw KernelFault(
      KernelFault::Kind::hang,
      fmt::format("{}: the kernel hung: this loop is still running after the limit of {} instructions",
                  program.format_location(instruction_index), max_instruction_count));
}

}  // namespace plumbline::simulators::gen
