// The functions that code compiled with -fsanitize=thread,alignment calls. They replace the sanitizers'
// runtimes.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

using plumbline_simulator::AccessKind;
using plumbline_simulator::record_access;

static void* register_kernel_allocation(void* data, std::size_t size) {
  if (plumbline_simulator::execution.thread != nullptr)
    plumbline_simulator::register_region(data, size, plumbline_simulator::RegionKind::device_heap);
  return data;
}

/// The layout in which GCC describes an alignment check.
struct TypeMismatch {
  enum Kind : unsigned char { load = 0, store = 1, member_access = 3 };

  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const void* type;
  unsigned char log2_alignment;
  Kind kind;
};

#define ACCESS_HOOK(name, size, kind)                                            \
  void __tsan_##name##size(const void* address) {                                \
    record_access(address, size, AccessKind::kind, __builtin_return_address(0)); \
  }

#define ACCESS_HOOKS(size)                        \
  ACCESS_HOOK(read, size, read)                   \
  ACCESS_HOOK(write, size, write)                 \
  ACCESS_HOOK(volatile_read, size, volatile_read) \
  ACCESS_HOOK(volatile_write, size, volatile_write)

// These serve std::atomic and static initializers in host code. They are not reported to the race detector.
#define ATOMIC_UPDATE_HOOK(bits, name, builtin)                                                             \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* address, std::uint##bits##_t value, \
                                                   int) {                                                   \
    return builtin(address, value, __ATOMIC_SEQ_CST);                                                       \
  }

#define COMPARE_EXCHANGE_HOOK(bits, name)                                                                    \
  bool __tsan_atomic##bits##_##name(std::uint##bits##_t* address, std::uint##bits##_t* expected,             \
                                    std::uint##bits##_t value, int, int) {                                   \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }

#define ATOMIC_HOOKS(bits)                                                                  \
  std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* address, int) { \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                      \
  }                                                                                         \
  ATOMIC_UPDATE_HOOK(bits, store, __atomic_exchange_n)                                      \
  ATOMIC_UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                   \
  ATOMIC_UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                   \
  ATOMIC_UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                   \
  ATOMIC_UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                   \
  ATOMIC_UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                     \
  ATOMIC_UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                   \
  COMPARE_EXCHANGE_HOOK(bits, compare_exchange_strong)                                      \
  COMPARE_EXCHANGE_HOOK(bits, compare_exchange_weak)

extern "C" {

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

void __tsan_read_range(const void* address, std::size_t size) {
  record_access(address, size, AccessKind::read, __builtin_return_address(0));
}

void __tsan_write_range(const void* address, std::size_t size) {
  record_access(address, size, AccessKind::write, __builtin_return_address(0));
}

// Binding a reference and calling a member function are not accesses.
void __ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, const void* address) {
  using enum TypeMismatch::Kind;
  if (mismatch->kind != load && mismatch->kind != store && mismatch->kind != member_access) return;
  plumbline_simulator::check_alignment(address, std::size_t{1} << mismatch->log2_alignment,
                                       __builtin_return_address(0));
}

// launch.hpp redirects malloc and operator new to these.
void* plumbline_simulator_malloc(std::size_t size) {
  return register_kernel_allocation(std::malloc(size), size);
}
void* plumbline_simulator_new(std::size_t size) {
  return register_kernel_allocation(::operator new(size), size);
}
void* plumbline_simulator_new_array(std::size_t size) {
  return register_kernel_allocation(::operator new[](size), size);
}

// In a kernel, the compiler also calls these for assignments that it has already instrumented.
void* plumbline_simulator_memmove(void* destination, const void* source, std::size_t size) {
  if (plumbline_simulator::execution.thread == nullptr) {
    record_access(source, size, AccessKind::read, __builtin_return_address(0));
    record_access(destination, size, AccessKind::write, __builtin_return_address(0));
  }
  return std::memmove(destination, source, size);
}
void* plumbline_simulator_memset(void* destination, int byte, std::size_t size) {
  if (plumbline_simulator::execution.thread == nullptr) {
    record_access(destination, size, AccessKind::write, __builtin_return_address(0));
  }
  return std::memset(destination, byte, size);
}

void __tsan_init() { plumbline_simulator::is_race_detector_enabled = true; }
void __tsan_vptr_update(void**, void*) {}
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
}
