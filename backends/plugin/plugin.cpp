#include "backends/plugin/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <plumbline/kernel.h>

#include <bit>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <ranges>

#include "backends/plugin/guarded_array.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"
#include "support/system_info.hpp"

namespace plumbline::backends {
namespace {

/// Restores the rounding mode and the floating-point traps, which a kernel may change.
class FloatingPointEnvironmentGuard {
 public:
  FloatingPointEnvironmentGuard() { std::fegetenv(&saved_environment_); }
  ~FloatingPointEnvironmentGuard() { std::fesetenv(&saved_environment_); }
  FloatingPointEnvironmentGuard(const FloatingPointEnvironmentGuard&) = delete;
  FloatingPointEnvironmentGuard& operator=(const FloatingPointEnvironmentGuard&) = delete;

 private:
  std::fenv_t saved_environment_{};
};

/// Calls a function of the plugin, and translates its exceptions as load_plugin documents.
template <class Result, class... Parameters, class... Arguments>
Result call_plugin_function(Result (*function)(Parameters...), Arguments... arguments) {
  try {
    const FloatingPointEnvironmentGuard guard;
    return function(arguments...);
  } catch (const KernelFault&) {
    throw;
  } catch (const LimitError&) {
    throw;
  } catch (const UnavailableError&) {
    throw;
  } catch (const std::exception& error) {
    throw KernelFault(KernelFault::Kind::crash,
                      fmt::format("the kernel crashed: it threw an exception: {}", error.what()));
  } catch (...) {
    throw KernelFault(KernelFault::Kind::crash, "the kernel crashed: it threw an exception");
  }
}

/// A function that the library does not export is null.
struct PluginFunctions {
  decltype(&plumbline_forces) compute_forces = nullptr;
  decltype(&plumbline_step) advance_state = nullptr;
  decltype(&plumbline_describe) describe_device = nullptr;
  decltype(&plumbline_last_error) get_last_error = nullptr;
};

template <class Function>
void load_symbol(void* handle, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(handle, name));
}

/// The library is never closed, because its threads may still be running.
PluginFunctions load_functions(const std::filesystem::path& library, const Manifest& manifest) {
  const auto make_error = [&](const std::string& message) {
    return InputError(fmt::format("{}: {}", manifest.path.string(), message));
  };
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw make_error(fmt::format("cannot load the kernel: {}", dlerror()));
  PluginFunctions functions;
  load_symbol(handle, "plumbline_forces", functions.compute_forces);
  load_symbol(handle, "plumbline_step", functions.advance_state);
  load_symbol(handle, "plumbline_describe", functions.describe_device);
  load_symbol(handle, "plumbline_last_error", functions.get_last_error);
  if (manifest.contract.scheme && functions.advance_state == nullptr) {
    throw make_error("the contract has a scheme, but the kernel does not export plumbline_step");
  }
  if (!manifest.contract.scheme && functions.compute_forces == nullptr) {
    throw make_error(functions.advance_state != nullptr
                         ? "the kernel exports only plumbline_step, so the contract needs a scheme"
                         : "the kernel does not export plumbline_forces; in C++, include "
                           "<plumbline/kernel.h> or declare it extern \"C\"");
  }
  return functions;
}

KernelInfo query_kernel_info(const PluginFunctions& functions, const Manifest& manifest) {
  plumbline_description description{};
  if (functions.describe_device != nullptr) call_plugin_function(functions.describe_device, &description);
  if (description.unavailable != nullptr) throw MissingDeviceError(description.unavailable);
  KernelInfo info = make_kernel_info(manifest);
  info.has_forces = functions.compute_forces != nullptr;
  info.device = description.device != nullptr ? description.device : get_cpu_name();
  if (description.driver != nullptr) info.driver = description.driver;
  if (description.gpu != 0) info.device_class = DeviceClass::gpu;
  if (description.simulated != 0) info.device_class = DeviceClass::simulated;
  return info;
}

class PluginKernel final : public Kernel {
 public:
  PluginKernel(const std::filesystem::path& library, const Manifest& manifest)
      : functions_(load_functions(library, manifest)), info_(query_kernel_info(functions_, manifest)) {}

  const KernelInfo& get_info() const override { return info_; }

  Field compute_forces(const Problem& problem) override {
    return call_forces_function(problem, GuardedBuffer::GuardSide::end);
  }

  State advance_state(const Problem& problem, const StepParameters& step_parameters) override {
    return call_step_function(problem, step_parameters, GuardedBuffer::GuardSide::end);
  }

  std::string run_sanitizer(const Problem& problem, double dt, bool /*thorough*/) override {
    for (const auto guard_side : {GuardedBuffer::GuardSide::start, GuardedBuffer::GuardSide::end}) {
      if (info_.has_forces) call_forces_function(problem, guard_side);
      if (info_.contract.scheme) call_step_function(problem, {.dt = dt}, guard_side);
    }
    return "guard pages";
  }

 private:
  Field call_forces_function(const Problem& problem, GuardedBuffer::GuardSide guard_side) {
    require_export(functions_.compute_forces != nullptr, "plumbline_forces");
    const std::size_t body_count = problem.bodies.size();
    plumbline_field output{.acceleration = acceleration_.prepare_output(body_count, guard_side)};
    if (problem.potential_requested) output.potential = potential_.prepare_output(body_count, guard_side);
    Field field{.timing = call_entry_point(functions_.compute_forces, problem, output, guard_side)};
    field.acceleration.assign_range(acceleration_.read_output());
    if (problem.potential_requested) field.potential.assign_range(potential_.read_output());
    return field;
  }

  State call_step_function(const Problem& problem, const StepParameters& step_parameters,
                           GuardedBuffer::GuardSide guard_side) {
    require_export(functions_.advance_state != nullptr, "plumbline_step");
    plumbline_state output{
        .position = state_position_.prepare_input(problem.bodies, &Body::position, guard_side),
        .velocity = state_velocity_.prepare_input(problem.bodies, &Body::velocity, guard_side),
        .dt = step_parameters.dt,
        .steps = step_parameters.step_count};
    State state{.bodies = problem.bodies,
                .timing = call_entry_point(functions_.advance_state, problem, output, guard_side)};
    const std::span<const Vec3> positions = state_position_.read_output();
    const std::span<const Vec3> velocities = state_velocity_.read_output();
    for (auto [body, position, velocity] : std::views::zip(state.bodies, positions, velocities)) {
      body.position = position;
      body.velocity = velocity;
    }
    return state;
  }

  /// Passes the problem to `entry_point`, and then verifies that no input was modified.
  template <class Output>
  Timing call_entry_point(int (*entry_point)(const plumbline_problem*, Output*), const Problem& problem,
                          Output& output, GuardedBuffer::GuardSide guard_side) {
    const plumbline_problem original_input{
        .n = problem.bodies.size(),
        .position = position_.prepare_input(problem.bodies, &Body::position, guard_side),
        .mass = mass_.prepare_input(problem.bodies, &Body::mass, guard_side),
        .G = problem.law.g,
        .eps2 = problem.law.eps2,
        .theta = problem.theta};
    plumbline_problem input = original_input;
    const auto start_time = std::chrono::steady_clock::now();
    const int status = call_plugin_function(entry_point, &input, &output);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
    if (status != 0) throw_status_error(status);

    using Bits = std::array<std::uint64_t, sizeof input / sizeof(std::uint64_t)>;
    if (std::bit_cast<Bits>(input) != std::bit_cast<Bits>(original_input)) {
      throw KernelFault(KernelFault::Kind::input_changed,
                        "the kernel changed its input: a member of the plumbline_problem");
    }
    position_.check_guard_bands();
    mass_.check_guard_bands();
    position_.check_input_unchanged(problem.bodies, &Body::position);
    mass_.check_input_unchanged(problem.bodies, &Body::mass);
    const bool has_device_time = std::isfinite(output.seconds) && output.seconds > 0;
    return {.seconds = elapsed.count(), .device_seconds = has_device_time ? output.seconds : 0};
  }

  void require_export(bool is_exported, const char* function_name) const {
    if (!is_exported) throw InputError(fmt::format("{} does not export {}", info_.name, function_name));
  }

  [[noreturn]] void throw_status_error(int status) const {
    const char* reason = functions_.get_last_error != nullptr ? functions_.get_last_error() : nullptr;
    std::string message = fmt::format("the kernel returned the error status {}", status);
    if (reason != nullptr && *reason != '\0') message += fmt::format(": {}", reason);
    throw KernelFault(KernelFault::Kind::error_status, message);
  }

  PluginFunctions functions_;
  KernelInfo info_;
  GuardedArray<Vec3> position_{"position"};
  GuardedArray<double> mass_{"mass"};
  GuardedArray<Vec3> acceleration_{"acceleration"};
  GuardedArray<double> potential_{"potential"};
  GuardedArray<Vec3> state_position_{"state position"};
  GuardedArray<Vec3> state_velocity_{"velocity"};
};

}  // namespace

std::unique_ptr<Kernel> load_plugin(const std::filesystem::path& library, const Manifest& manifest) {
  return std::make_unique<PluginKernel>(library, manifest);
}

}  // namespace plumbline::backends
