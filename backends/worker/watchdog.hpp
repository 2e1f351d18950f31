#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>

#include "support/errors.hpp"

namespace plumbline::backends {

struct ResourceLimits {
  double timeout_seconds = 0;
  std::size_t body_count = 0;  ///< Determines the memory limit.
};

/// The resident memory above which the watchdog reports a fault of the kernel. On a machine with less memory,
/// the watchdog applies a lower limit.
double compute_memory_limit_bytes(std::size_t body_count);

/// Enforces a worker's timeout and memory limit. Time does not count while the worker waits for a core or the
/// parent is suspended, so a loaded machine causes no timeout. Time in a deadlock does count.
class Watchdog {
 public:
  /// The interval at which the owner should call check_limits().
  static constexpr std::chrono::milliseconds poll_interval{100};

  explicit Watchdog(pid_t worker_pid) : worker_pid_(worker_pid) {}

  /// Resets the timer. It also checks the memory limit, and then throws as check_limits() does.
  void begin_call(const ResourceLimits& limits);

  /// Throws KernelFault if a limit is exceeded, or DeviceLimitError if the machine has too little memory for
  /// the body count. Returns immediately if the previous check was less than poll_interval ago.
  void check_limits();

  void set_paused(bool is_paused) { is_paused_ = is_paused; }

 private:
  using Clock = std::chrono::steady_clock;

  void check_memory(double resident_bytes, KernelFault::Kind fault_kind);

  pid_t worker_pid_;
  ResourceLimits limits_;
  std::size_t max_body_count_ = 0;  ///< Over all calls, because a kernel may keep its memory between them.
  Clock::time_point last_check_time_;
  Clock::time_point last_memory_check_time_ = Clock::now();
  std::optional<double> last_cpu_seconds_;
  double used_seconds_ = 0;
  bool is_paused_ = false;
};

}  // namespace plumbline::backends
