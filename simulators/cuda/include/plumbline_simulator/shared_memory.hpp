// Shared memory. Only one block runs at a time, so the translator turns each __shared__ variable into a
// static variable.
#pragma once

#include <stddef.h>

#include "threads.hpp"

#pragma GCC visibility push(hidden)

namespace plumbline_simulator {

constexpr size_t shared_alignment = 128;
constexpr size_t max_default_shared_bytes = size_t{48} << 10U;
constexpr size_t max_opt_in_shared_bytes = size_t{163} << 10U;

/// The guard bytes keep out-of-bounds accesses away from other variables, and attribute them to this one.
template <class T>
struct SharedVariable {
  static constexpr size_t guard_bytes = (2 * sizeof(T) / shared_alignment + 64) * shared_alignment;

  constexpr SharedVariable() : first_byte() {}

  uint64_t block_serial_number = 0;  ///< Of the last block that used the variable.
  alignas(shared_alignment) char leading_guard[guard_bytes] = {};
  union {
    char first_byte;
    T value;
  };
  char trailing_guard[guard_bytes] = {};
};

struct DynamicSharedMemory {
  alignas(shared_alignment) char leading_guard[max_opt_in_shared_bytes];
  char bytes[2 * max_opt_in_shared_bytes];  ///< The part beyond a launch's size is the trailing guard.
};
extern DynamicSharedMemory dynamic_shared;

/// Fills a shared variable with the poison byte, and registers it on the first call.
void poison_shared_variable(void* data, size_t size, size_t guard_bytes, const char* name);

/// Poisons the variable when a block first reaches its declaration. For a variable at namespace scope this is
/// called once, when the library is loaded, and the scheduler then poisons it at the start of every block.
template <class T>
PLUMBLINE_SIMULATOR_UNINSTRUMENTED bool initialize_shared_variable(SharedVariable<T>& variable,
                                                                   const char* name) {
  if (variable.block_serial_number != execution.block_serial_number || execution.thread == nullptr) {
    variable.block_serial_number = execution.block_serial_number;
    poison_shared_variable(&variable.first_byte, sizeof(T), SharedVariable<T>::guard_bytes, name);
  }
  return true;
}

}  // namespace plumbline_simulator

#pragma GCC visibility pop
