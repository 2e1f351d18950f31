// Variables at namespace scope. The translator registers each one after its definition, so that the runtime
// can tell those of the host from those of the device.
#pragma once

#include <stddef.h>

#include <type_traits>

namespace plumbline_simulator {

enum class MemorySpace { host, device, constant, managed };

struct VariableInfo {
  const char* name;
  MemorySpace space;

  /// Host code is also compiled with __CUDA_ARCH__, so a `__host__ __device__` function may read a device
  /// variable where nvcc would compile its other branch.
  bool allows_host_reads;
};

void register_variable_storage(const volatile void* data, size_t size, const VariableInfo& info);

/// A const variable has the same value on the host and on the device, so it is not registered.
template <class T>
bool register_variable(T& variable, const VariableInfo& info) {
  if constexpr (std::is_object_v<T> && !std::is_const_v<T>) {
    register_variable_storage(__builtin_addressof(variable), sizeof(T), info);
  }
  return true;
}

}  // namespace plumbline_simulator
