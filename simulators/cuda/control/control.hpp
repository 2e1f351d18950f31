#pragma once

#include <cstddef>

// The interface between a kernel library that contains the simulator and the worker that loads it.
namespace plumbline_simulator {

enum class FaultKind {
  none,
  unsupported_feature,
  out_of_memory,  ///< The simulator's own allocation failed.
  crash,
  hang,
  out_of_bounds,
  uninitialized,
  race,
  barrier,
};

struct Fault {
  FaultKind kind = FaultKind::none;

  /// Valid until the next fault. It refers to an instruction by its offset in the library, as `{pc:0x...}`.
  const char* message = "";
};

/// Device memory that the worker owns. An access to its guard bytes is attributed to this buffer.
struct DeviceBuffer {
  const char* name;
  void* data;
  std::size_t size;
  std::size_t leading_guard_bytes;
  std::size_t trailing_guard_bytes;
};

struct Control {
  /// Returns and clears the recorded fault. A fault aborts the call into the library with an exception that
  /// has no base class; it stays recorded even if the library's own code catches that exception.
  Fault (*take_fault)();

  /// Replaces the buffers of the previous call.
  void (*set_buffers)(const DeviceBuffer* buffers, std::size_t buffer_count);
};

/// The name under which the library exports its Control.
inline constexpr const char* control_symbol = "plumbline_simulator_control";

}  // namespace plumbline_simulator
