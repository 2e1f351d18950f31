#include "backends/worker/watchdog.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/system_info.hpp"

namespace plumbline::backends {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double gibibyte = 0x1p30;
constexpr double runtime_bytes = 4 * gibibyte;  // Reserved for device drivers and their compilers.
constexpr double bytes_per_pair = 64;           // A kernel may store vectors for every pair.
constexpr double max_machine_memory_fraction = 0.75;

double compute_pair_bytes(std::size_t body_count) {
  return bytes_per_pair * static_cast<double>(body_count) * static_cast<double>(body_count);
}

}  // namespace

double compute_memory_limit_bytes(std::size_t body_count) {
  return runtime_bytes + compute_pair_bytes(body_count);
}

void Watchdog::begin_call(const ResourceLimits& limits) {
  limits_ = limits;
  max_body_count_ = std::max(max_body_count_, limits.body_count);
  last_check_time_ = Clock::now();
  last_cpu_seconds_.reset();
  used_seconds_ = 0;
  is_paused_ = false;
  // This detects a leak over many calls that are each shorter than poll_interval.
  if (last_check_time_ - last_memory_check_time_ >= poll_interval) {
    check_memory(get_process_activity(worker_pid_).resident_bytes, KernelFault::Kind::crash);
  }
}

void Watchdog::check_limits() {
  const auto now = Clock::now();
  if (now - last_check_time_ < poll_interval) return;
  // A much longer interval means that this process was suspended.
  const double wall_seconds = std::min<Seconds>(now - last_check_time_, 5 * poll_interval).count();
  const ProcessActivity activity = get_process_activity(worker_pid_);
  const double cpu_seconds = activity.cpu_seconds - last_cpu_seconds_.value_or(activity.cpu_seconds);
  last_check_time_ = now;
  last_cpu_seconds_ = activity.cpu_seconds;
  if (is_paused_) return;

  // Unbounded allocation is reported as a hang, so that the diagnosis does not repeat the call.
  check_memory(activity.resident_bytes, KernelFault::Kind::hang);
  used_seconds_ += activity.is_runnable ? std::min(cpu_seconds, wall_seconds) : wall_seconds;
  if (used_seconds_ <= limits_.timeout_seconds) return;
  throw KernelFault(KernelFault::Kind::hang,
                    fmt::format("the kernel hung: it was still {} after the timeout of {:.1f} s",
                                activity.is_runnable ? "running" : "blocked", limits_.timeout_seconds));
}

void Watchdog::check_memory(double resident_bytes, KernelFault::Kind fault_kind) {
  static const double machine_limit_bytes = max_machine_memory_fraction * get_memory_bytes();
  last_memory_check_time_ = Clock::now();
  const double limit_bytes = std::min(compute_memory_limit_bytes(max_body_count_), machine_limit_bytes);
  if (resident_bytes <= limit_bytes) return;
  if (compute_pair_bytes(limits_.body_count) > machine_limit_bytes / 2) {
    throw DeviceLimitError(fmt::format("N = {} needs more than {:.1f} GiB, the memory limit on this machine",
                                       limits_.body_count, machine_limit_bytes / gibibyte));
  }
  throw KernelFault(
      fault_kind, fmt::format("the kernel kept allocating memory and was stopped at {:.1f} GiB; the limit is "
                              "{:.1f} GiB",
                              resident_bytes / gibibyte, limit_bytes / gibibyte));
}

}  // namespace plumbline::backends
