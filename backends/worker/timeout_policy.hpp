#pragma once

#include <cstddef>

#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

namespace plumbline::backends {

/// The amount of work in one call of a kernel.
struct CallSize {
  std::size_t body_count = 0;
  double evaluation_count = 1;  ///< The number of force evaluations.
};

/// Computes a kernel's timeouts: a base time, plus a time per pair of bodies that grows if the kernel is
/// measured to be slow. docs/own-kernel.md lists the values.
class TimeoutPolicy {
 public:
  /// The timeout for loading a driver and listing its devices.
  static constexpr double device_list_timeout_seconds = 48;

  /// `pair_timeout_factor` multiplies the time per pair.
  TimeoutPolicy(const Manifest& manifest, double pair_timeout_factor);

  double compute_load_timeout() const;

  /// The two terms of a call's timeout. `is_first_call` means the first call in a worker process.
  double compute_base_timeout(DeviceClass device_class, bool is_first_call) const;
  double compute_pair_timeout(DeviceClass device_class, const CallSize& size) const;

  void record_duration(const CallSize& size, double seconds);

 private:
  double base_seconds_;
  double pair_timeout_factor_;
  double measured_pair_count_ = 1;
  double measured_seconds_ = 0;
};

}  // namespace plumbline::backends
