#include "backends/worker/timeout_policy.hpp"

#include <algorithm>

namespace plumbline::backends {
namespace {

/// Multiplies the base timeout for loading a kernel and for the first call on a GPU, which initialize
/// runtimes.
constexpr double initialization_factor = 6;

constexpr double min_load_timeout_seconds = 30;
constexpr double measured_time_factor = 10;

/// With fewer bodies, fixed costs dominate the duration of a call.
constexpr std::size_t min_measured_body_count = 100;

/// Launching and synchronizing cost about as much as this many pairs, which matters in a call of many steps.
constexpr double launch_overhead_pair_count = 4096;

/// About 20 times the time per pair of an unoptimized kernel.
constexpr double get_min_seconds_per_pair(DeviceClass device_class) {
  return device_class == DeviceClass::gpu ? 2e-9 : device_class == DeviceClass::cpu ? 2e-7 : 2e-6;
}

double count_pairs(const CallSize& size) {
  const auto body_count = static_cast<double>(size.body_count);
  return size.evaluation_count * (body_count * body_count + launch_overhead_pair_count);
}

}  // namespace

TimeoutPolicy::TimeoutPolicy(const Manifest& manifest, double pair_timeout_factor)
    : base_seconds_(manifest.timeout_seconds.value_or(
          get_backend_traits(select_backend(manifest)).base_timeout_seconds)),
      pair_timeout_factor_(pair_timeout_factor) {}

double TimeoutPolicy::compute_load_timeout() const {
  return std::max(min_load_timeout_seconds, initialization_factor * base_seconds_);
}

double TimeoutPolicy::compute_base_timeout(DeviceClass device_class, bool is_first_call) const {
  return (is_first_call && device_class == DeviceClass::gpu ? initialization_factor : 1) * base_seconds_;
}

double TimeoutPolicy::compute_pair_timeout(DeviceClass device_class, const CallSize& size) const {
  const double seconds_per_pair = std::max(get_min_seconds_per_pair(device_class),
                                           measured_time_factor * measured_seconds_ / measured_pair_count_);
  return pair_timeout_factor_ * seconds_per_pair * count_pairs(size);
}

void TimeoutPolicy::record_duration(const CallSize& size, double seconds) {
  if (size.body_count < min_measured_body_count) return;
  measured_pair_count_ += count_pairs(size);
  measured_seconds_ += seconds;
}

}  // namespace plumbline::backends
