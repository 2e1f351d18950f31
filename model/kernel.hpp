#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "model/contract.hpp"
#include "model/problem.hpp"

namespace plumbline {

struct StepParameters {
  double dt = 0;
  std::uint64_t step_count = 1;
};

/// The output of a call that advances the bodies. A kernel that stores masses with its state returns them
/// too.
struct State {
  Bodies bodies;
  Timing timing;
};

constexpr auto list_members(std::type_identity<State>) {
  return make_member_list(Member{"bodies", &State::bodies}, Member{"timing", &State::timing});
}

/// Selects the table of problem sizes that the checks use.
enum class DeviceClass { cpu, gpu, simulated };
constexpr auto list_enum_names(DeviceClass) { return std::array{"cpu", "gpu", "simulated"}; }

/// The largest body count at which every kernel runs under a sanitizer: more than two tiles of 256 bodies.
inline constexpr std::size_t default_sanitizer_body_count = 600;

/// Every device can run this many bodies. Exhausting its memory or its loop iteration limit up to this size
/// indicates a leak or an infinite loop in the kernel, not a device limit.
inline constexpr std::size_t max_always_supported_body_count = 128;

struct KernelInfo {
  std::string name;
  std::string kind;  ///< The back end's name, for reports.
  Contract contract;
  std::string device;
  std::string driver;
  DeviceClass device_class = DeviceClass::cpu;
  /// True for a device that is no faster than a simulator, such as a software renderer. The checks then use
  /// the problem sizes of DeviceClass::simulated.
  bool is_slow = false;
  bool has_forces = true;  ///< False for a kernel that implements only advance_state.

  /// The body count of an additional sanitizer run, for code paths that the default sizes do not reach.
  std::size_t sanitizer_body_count = 0;
};

constexpr auto list_members(std::type_identity<KernelInfo>) {
  return make_member_list(
      Member{"name", &KernelInfo::name}, Member{"kind", &KernelInfo::kind},
      Member{"contract", &KernelInfo::contract}, Member{"device", &KernelInfo::device},
      Member{"driver", &KernelInfo::driver}, Member{"device_class", &KernelInfo::device_class},
      Member{"is_slow", &KernelInfo::is_slow}, Member{"has_forces", &KernelInfo::has_forces},
      Member{"sanitizer_body_count", &KernelInfo::sanitizer_body_count});
}

/// An implementation under test. It is not thread-safe. Any call may throw KernelFault, LimitError,
/// UnavailableError or SystemError, and the kernel remains usable afterwards.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual const KernelInfo& get_info() const = 0;

  /// Evaluates the field at every body of `problem`. Requires get_info().has_forces.
  virtual Field compute_forces(const Problem& problem) = 0;

  /// Advances the bodies by step_parameters.step_count time steps. Requires that Contract::scheme is set.
  virtual State advance_state(const Problem& problem, const StepParameters& step_parameters) = 0;

  /// Runs the problem under a tool that detects data races, divergent barriers and out-of-bounds accesses,
  /// and throws KernelFault if it reports one. A kernel with a scheme also takes one step of `dt`. `thorough`
  /// enables the slowest tools. Returns the tool's name, or an empty string if there is no tool.
  virtual std::string run_sanitizer(const Problem& /*problem*/, double /*dt*/, bool /*thorough*/) {
    return {};
  }

  /// Discards all state that previous calls have left, as a new process would.
  virtual void restart() {}
};

}  // namespace plumbline
