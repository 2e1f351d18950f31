#include "backends/device/pass_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "backends/device/argument_binder.hpp"
#include "backends/device/launch_shape.hpp"
#include "backends/worker/server.hpp"

namespace plumbline::backends::device {
namespace {

constexpr std::size_t max_repeat_count = std::size_t{1} << 20U;

/// Exceeds the number of sizes in a check, so that a kernel with n as a macro is compiled once per size.
constexpr std::size_t max_cached_program_count = 512;

/// A constant, because launch shapes determine the summation order, and results must not depend on the number
/// of cores or threads.
constexpr std::size_t cpu_compute_unit_count = 4;

Build make_build(const DeviceKernelConfig& config, const PassConfig& pass, const VariableValues& values) {
  Build build{
      .sources = pass.sources, .includes = config.include_directories, .options = config.compiler_flags};
  for (const auto& [name, value] : pass.defines) build.defines.emplace_back(name, value.render_text(values));
  for (const auto& [placeholder, replacement] : config.replacements) {
    build.replacements.emplace_back(placeholder, replacement.render_text(values));
  }
  return build;
}

/// Returns the index of `name`, after appending it if it is missing.
std::size_t find_or_append(std::vector<std::string>& names, const std::string& name) {
  const std::size_t index = std::ranges::find(names, name) - names.begin();
  if (index == names.size()) names.push_back(name);
  return index;
}

void accumulate_timing(Timing& total, const Timing& timing) {
  total.seconds += timing.seconds;
  total.device_seconds += timing.device_seconds;
  total.counters.resize(timing.counters.size());
  for (std::size_t index = 0; index < timing.counters.size(); ++index) {
    total.counters[index].name = timing.counters[index].name;
    total.counters[index].value += timing.counters[index].value;
  }
}

}  // namespace

PassRunner::PassRunner(const DeviceKernelConfig& config, std::unique_ptr<Device> device,
                       DeviceInfo target_info)
    : config_(config), device_(std::move(device)), target_info_(std::move(target_info)), memory_(config) {}

void PassRunner::prepare_call(const Problem& problem, double dt) {
  const bool is_cpu = target_info_.device_class == DeviceClass::cpu;
  values_ = {};
  values_[Variable::body_count] = static_cast<double>(problem.bodies.size());
  values_[Variable::potential_requested] = problem.potential_requested ? 1 : 0;
  values_[Variable::compute_unit_count] =
      static_cast<double>(is_cpu ? cpu_compute_unit_count : target_info_.compute_unit_count);
  values_[Variable::is_gpu] = target_info_.device_class == DeviceClass::gpu ? 1 : 0;
  values_[Variable::g] = problem.law.g;
  values_[Variable::eps] = std::sqrt(problem.law.eps2);
  values_[Variable::eps2] = problem.law.eps2;
  values_[Variable::theta] = problem.theta;
  values_[Variable::dt] = dt;
  values_[Variable::damping] = config_.contract.damping;
  const std::size_t padding_multiple = config_.padding_multiple.compute_count(values_);
  if (padding_multiple == 0) config_.padding_multiple.throw_error("is 0; expected pad >= 1");
  values_[Variable::padded_body_count] =
      static_cast<double>(round_up(problem.bodies.size(), padding_multiple));
  compile_passes();
  memory_.pack_buffers(problem.bodies, values_);
}

/// Passes with the same sources and macros share one program.
void PassRunner::compile_passes() {
  if (program_cache_.size() > max_cached_program_count) program_cache_.clear();
  passes_.resize(config_.passes.size());
  std::map<Build, std::vector<CompiledPass*>> passes_by_build;
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    passes_[index].config = &config_.passes[index];
    passes_by_build[make_build(config_, config_.passes[index], values_)].push_back(&passes_[index]);
  }
  for (const auto& [common_build, passes] : passes_by_build) {
    Build build = common_build;
    for (CompiledPass* pass : passes) {
      pass->entry_index = find_or_append(build.entries, pass->config->entry.render_text(values_));
      for (const auto& [name, argument] : pass->config->parameters) find_or_append(build.symbols, name);
    }
    const CompiledProgram& compiled_program = get_or_compile_program(build);
    for (CompiledPass* pass : passes) {
      pass->program = compiled_program.program.get();
      pass->signature = &compiled_program.signatures[pass->entry_index];
    }
  }
}

const PassRunner::CompiledProgram& PassRunner::get_or_compile_program(const Build& build) {
  if (const auto entry = program_cache_.find(build); entry != program_cache_.end()) return entry->second;
  const WatchdogPause pause;
  CompiledProgram compiled_program{.program = device_->compile_program(build)};
  for (std::size_t index = 0; index < build.entries.size(); ++index) {
    compiled_program.signatures.push_back(compiled_program.program->get_signature(index));
  }
  return program_cache_.emplace(build, std::move(compiled_program)).first->second;
}

/// The other expressions of a disabled pass must not be evaluated, because they may be invalid for this size.
bool PassRunner::is_pass_enabled(const PassConfig& pass) const {
  return pass.condition.compute_value(values_) != 0 && pass.repeat_count.compute_count(values_) != 0;
}

void PassRunner::validate_passes(const Problem& problem, double dt) {
  prepare_call(problem, dt);
  for (const CompiledPass& pass : passes_) {
    if (!is_pass_enabled(*pass.config)) continue;
    Launch launch = compute_launch_shape(*pass.config, *pass.signature, values_);
    ArgumentBinder(config_, values_, memory_).bind_arguments(*pass.config, *pass.signature, launch);
  }
  for (const std::optional<ResultField>& result : config_.result_fields.elements) {
    const auto may_write_result = [&](const CompiledPass& pass) {
      return may_write_buffer(*pass.config, *pass.signature, result->buffer_index);
    };
    if (!result || std::ranges::any_of(passes_, may_write_result)) continue;
    const BufferConfig& buffer = config_.buffers[result->buffer_index];
    throw InputError(fmt::format(
        "{}: '{}' stores results, but no pass binds it to a writable parameter; check the order of args",
        buffer.location, buffer.name));
  }
}

void PassRunner::run_pass(const CompiledPass& pass) {
  const Expression& condition = pass.config->condition;
  if (!condition.uses_variable(Variable::repeat_index) && condition.compute_value(values_) == 0) return;
  const std::size_t repeat_count = pass.config->repeat_count.compute_count(values_);
  if (repeat_count > max_repeat_count) {
    throw ApiLimitError(
        fmt::format("a pass has repeat = {}; expected at most {}", repeat_count, max_repeat_count));
  }
  for (std::size_t repeat_index = 0; repeat_index < repeat_count; ++repeat_index) {
    values_[Variable::repeat_index] = static_cast<double>(repeat_index);
    if (condition.compute_value(values_) == 0) continue;
    Launch launch = compute_launch_shape(*pass.config, *pass.signature, values_);
    if (std::ranges::contains(launch.group_counts, 0UZ)) continue;
    launch.entry_index = pass.entry_index;
    ArgumentBinder(config_, values_, memory_).bind_arguments(*pass.config, *pass.signature, launch);
    pass.program->launch_kernel(launch);
  }
}

void PassRunner::run_stage(Stage stage) {
  for (const CompiledPass& pass : passes_) {
    if (pass.config->runs_in_stage(stage)) run_pass(pass);
  }
}

Timing PassRunner::run_call(Stage stage, std::uint64_t step_count) try {
  const auto start_time = std::chrono::steady_clock::now();
  memory_.upload_buffers(*device_);
  if (stage == Stage::step && config_.has_stage(Stage::start)) {
    run_stage(Stage::start);
    memory_.reset_zeroed_buffers(*device_);
  }
  for (std::uint64_t step_index = 0; step_index < step_count; ++step_index) {
    if (step_index > 0) memory_.begin_next_step(*device_);
    values_[Variable::step_index] = static_cast<double>(step_index);
    run_stage(stage);
  }
  Timing timing = device_->finish_call();
  memory_.download_buffers(*device_);
  timing.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
  memory_.verify_unmodified_memory();
  return timing;
} catch (const LoopLimitError& error) {
  if (values_[Variable::body_count] > max_always_supported_body_count) throw;
  throw KernelFault(KernelFault::Kind::hang, fmt::format("a loop does not terminate at N = {}: {}",
                                                         values_[Variable::body_count], error.what()));
}

Field PassRunner::compute_forces(const Problem& problem) {
  prepare_call(problem, config_.contract.fixed_dt.value_or(0));
  Field field{.timing = run_call(Stage::forces, 1)};
  const std::size_t body_count = problem.bodies.size();
  const bool has_potential = problem.potential_requested && config_.result_fields[Variable::potential];
  field.acceleration.resize(body_count);
  field.potential.resize(has_potential ? body_count : 0);
  for (std::size_t index = 0; index < body_count; ++index) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      field.acceleration[index][axis] = memory_.read_result(acceleration_variables[axis], index);
    }
    if (has_potential) field.potential[index] = memory_.read_result(Variable::potential, index);
  }
  return field;
}

void PassRunner::read_state(Bodies& bodies) const {
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const auto read_quantity = [&](Variable quantity, double& value) {
      if (config_.result_fields[quantity]) value = memory_.read_result(quantity, index);
    };
    read_quantity(Variable::mass, bodies[index].mass);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      read_quantity(position_variables[axis], bodies[index].position[axis]);
      read_quantity(velocity_variables[axis], bodies[index].velocity[axis]);
    }
  }
}

State PassRunner::advance_state(const Problem& problem, const StepParameters& step_parameters) {
  Problem current_problem = problem;
  Timing timing;
  const std::uint64_t steps_per_call = config_.keeps_state_on_device() ? step_parameters.step_count : 1;
  for (std::uint64_t step_index = 0; step_index < step_parameters.step_count; step_index += steps_per_call) {
    prepare_call(current_problem, step_parameters.dt);
    accumulate_timing(timing, run_call(Stage::step, steps_per_call));
    read_state(current_problem.bodies);
  }
  return {std::move(current_problem.bodies), std::move(timing)};
}

bool PassRunner::needs_multiple_tiles(const Problem& problem, double dt) {
  prepare_call(problem, dt);
  const std::size_t body_count = problem.bodies.size();
  // A tile stores at least three coordinates and a mass per body.
  const std::size_t min_bytes_per_body = 4 * get_scalar_size(get_scalar_type(config_.contract.precision));
  bool has_multiple_groups = false;
  for (const CompiledPass& pass : passes_) {
    if (!is_pass_enabled(*pass.config)) continue;
    const Launch launch = compute_launch_shape(*pass.config, *pass.signature, values_);
    std::size_t shared_bytes = pass.signature->shared_bytes + launch.shared_bytes;
    for (const ArgumentConfig& argument : pass.config->arguments) {
      if (argument.kind != ArgumentConfig::Kind::local_memory) continue;
      shared_bytes += argument.expressions.front().compute_count(values_);
    }
    const bool may_fit_in_one_tile = body_count * min_bytes_per_body <= shared_bytes ||
                                     (shared_bytes > 0 && body_count <= launch.group_size[0]);
    if (may_fit_in_one_tile) return false;
    has_multiple_groups |= get_element_count(launch.group_counts) > 1;
  }
  return has_multiple_groups;
}

}  // namespace plumbline::backends::device
