#pragma once

#include <string>

#include "simulators/cuda/runtime/memory.hpp"

// The race detector's messages. They refer to instructions as described at Fault::message.
namespace plumbline_simulator {

/// The smallest group that contains two threads.
enum class CommonScope { warp, block, grid };

inline CommonScope get_common_scope(const AccessRecord& left, const AccessRecord& right) {
  if (left.block_index != right.block_index) return CommonScope::grid;
  return left.thread_index / warpSize == right.thread_index / warpSize ? CommonScope::warp
                                                                       : CommonScope::block;
}

std::string format_instruction(std::uint32_t instruction_offset);

/// For example "byte 16 of shared memory 'tile' (512 bytes)". `region` may be null.
std::string format_address(const Region* region, const char* address);

/// For example "thread 5 of block 2 read <target> at {pc:0x1234}".
std::string format_kernel_access(const AccessRecord& access, const std::string& target);

std::string format_host_access(const AccessRecord& access, const std::string& target);

/// Describes an access of the running thread.
std::string format_misaligned_access(const void* address, std::size_t alignment,
                                     std::uint32_t instruction_offset);

std::string format_race(const AccessRecord& earlier, const AccessRecord& later, const std::string& target);

}  // namespace plumbline_simulator
