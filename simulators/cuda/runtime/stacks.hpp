#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "simulators/cuda/include/plumbline_simulator/fiber.hpp"

// The fiber stacks: one for each thread of the largest block, mapped once and reused by all blocks.
namespace plumbline_simulator {

constexpr unsigned max_threads_per_block = 1024;

/// Holds CUDA's maximum of 512 KiB of local memory per thread, and a guard page.
constexpr std::size_t stack_stride = std::size_t{576} << 10U;

extern char* stack_mapping;

inline bool is_stack_address(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stack_mapping) <
         max_threads_per_block * stack_stride;
}

/// Makes the first `stack_count` stacks accessible. Returns false if there is not enough memory.
bool reserve_stacks(unsigned stack_count);

/// A switch to the result calls `entry_point`, which must not return, on the given stack.
FiberContext make_fiber_context(unsigned stack_index, void (*entry_point)());

/// The part of a suspended fiber's stack that is in use.
std::string_view get_used_stack(const FiberContext& context);

}  // namespace plumbline_simulator
