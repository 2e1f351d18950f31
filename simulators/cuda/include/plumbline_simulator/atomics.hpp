// Atomics, fences and cache hints. Only one thread runs at a time, so these are ordinary memory accesses that
// are also reported to the race detector.
#pragma once

#include <stddef.h>

#include <type_traits>

#include "threads.hpp"

namespace plumbline_simulator {

enum class AccessKind : unsigned char {
  read,
  write,
  volatile_read,
  volatile_write,
  atomic_accumulate,  ///< A concurrent non-atomic read sees a partial result, and is a race.
  atomic_compare,     ///< Such as CAS or max, which correct code often precedes by a non-atomic read.
};

enum class Scope { block, device };

void record_atomic(const void* address, size_t size, AccessKind kind, Scope scope);
void record_fence(Scope scope);

template <class T, class Update>
PLUMBLINE_SIMULATOR_UNINSTRUMENTED T update_value(T* address, Update update) {
  const T old = *address;
  *address = update(old);
  return old;
}

template <class T, class Update>
[[gnu::always_inline]] inline T update_atomically(T* address, AccessKind kind, Scope scope, Update update) {
  record_atomic(address, sizeof(T), kind, scope);
  return update_value(address, update);
}

}  // namespace plumbline_simulator

#define PLUMBLINE_SIMULATOR_ATOMIC_IN_SCOPE(name, scope, kind, result)                                      \
  template <class T>                                                                                        \
  [[gnu::always_inline]] inline T name(T* address, std::type_identity_t<T> value) {                         \
    return plumbline_simulator::update_atomically(address, plumbline_simulator::AccessKind::kind,           \
                                                  plumbline_simulator::Scope::scope,                        \
                                                  [value]([[maybe_unused]] T old) -> T { return result; }); \
  }
#define PLUMBLINE_SIMULATOR_ATOMIC(name, kind, result)                   \
  PLUMBLINE_SIMULATOR_ATOMIC_IN_SCOPE(name, device, kind, result)        \
  PLUMBLINE_SIMULATOR_ATOMIC_IN_SCOPE(name##_block, block, kind, result) \
  PLUMBLINE_SIMULATOR_ATOMIC_IN_SCOPE(name##_system, device, kind, result)

PLUMBLINE_SIMULATOR_ATOMIC(atomicAdd, atomic_accumulate, old + value)
PLUMBLINE_SIMULATOR_ATOMIC(atomicSub, atomic_accumulate, old - value)
PLUMBLINE_SIMULATOR_ATOMIC(atomicXor, atomic_accumulate, old ^ value)
PLUMBLINE_SIMULATOR_ATOMIC(atomicInc, atomic_accumulate, old >= value ? 0 : old + 1)
PLUMBLINE_SIMULATOR_ATOMIC(atomicDec, atomic_accumulate, old == 0 || old > value ? value : old - 1)
PLUMBLINE_SIMULATOR_ATOMIC(atomicExch, atomic_compare, value)
PLUMBLINE_SIMULATOR_ATOMIC(atomicMin, atomic_compare, value < old ? value : old)
PLUMBLINE_SIMULATOR_ATOMIC(atomicMax, atomic_compare, value > old ? value : old)
PLUMBLINE_SIMULATOR_ATOMIC(atomicAnd, atomic_compare, (old & value))
PLUMBLINE_SIMULATOR_ATOMIC(atomicOr, atomic_compare, old | value)
#undef PLUMBLINE_SIMULATOR_ATOMIC
#undef PLUMBLINE_SIMULATOR_ATOMIC_IN_SCOPE

#define PLUMBLINE_SIMULATOR_COMPARE_AND_SWAP(name, scope)                                                   \
  template <class T>                                                                                        \
  [[gnu::always_inline]] inline T name(T* address, std::type_identity_t<T> expected,                        \
                                       std::type_identity_t<T> value) {                                     \
    return plumbline_simulator::update_atomically(address, plumbline_simulator::AccessKind::atomic_compare, \
                                                  plumbline_simulator::Scope::scope,                        \
                                                  [=](T old) { return old == expected ? value : old; });    \
  }
PLUMBLINE_SIMULATOR_COMPARE_AND_SWAP(atomicCAS, device)
PLUMBLINE_SIMULATOR_COMPARE_AND_SWAP(atomicCAS_block, block)
PLUMBLINE_SIMULATOR_COMPARE_AND_SWAP(atomicCAS_system, device)
#undef PLUMBLINE_SIMULATOR_COMPARE_AND_SWAP

inline void __threadfence_block() { plumbline_simulator::record_fence(plumbline_simulator::Scope::block); }
inline void __threadfence() { plumbline_simulator::record_fence(plumbline_simulator::Scope::device); }
inline void __threadfence_system() { plumbline_simulator::record_fence(plumbline_simulator::Scope::device); }
inline void __nanosleep(unsigned /*nanoseconds*/) { plumbline_simulator::record_poll(); }

template <class T>
[[gnu::always_inline]] inline T __ldg(const T* address) {
  return *address;
}
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldlu __ldg
#define __ldcv __ldg

template <class T>
[[gnu::always_inline]] inline void __stwb(T* address, std::type_identity_t<T> value) {
  *address = value;
}
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb
