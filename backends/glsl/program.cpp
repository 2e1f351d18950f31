#include "backends/glsl/program.hpp"

#include <fmt/core.h>

namespace plumbline::backends::glsl {

void DeviceState::write_control_header(const ControlHeader& header) const {
  control_buffer.write_bytes(0, std::as_bytes(std::span(&header, 1)));
}

ControlHeader DeviceState::read_control_header() const {
  ControlHeader header;
  control_buffer.read_bytes(0, std::as_writable_bytes(std::span(&header, 1)));
  if (header.loop_limit_reached != 0) {
    throw device::LoopLimitError(
        "llvmpipe terminates all loops of an invocation after 65535 iterations in total");
  }
  return header;
}

GlslProgram::GlslProgram(DeviceState& state, const device::Build& build)
    : state_(state), source_(build, "#version 430"), tokens_(source_.get_text()) {
  if (!build.options.empty()) {
    throw InputError(
        fmt::format("flags contains '{}', but GLSL has no compiler flags", build.options.front()));
  }
  // Compile the unmodified source first, so that diagnostics refer only to the user's code.
  try {
    shader_.emplace(source_.get_text(), source_);
  } catch (const InputError& error) {
    // OpenGL has no error code for this; the text is Mesa's.
    if (std::string_view(error.what()).contains("Too much shared memory")) {
      throw UnsupportedFeatureError(
          fmt::format("the shader needs more shared memory than the device has\n{}", error.what()));
    }
    if (!tokens_.contains_any_of({"push_constant", "constant_id", "local_size_x_id", "set"})) throw;
    throw InputError(fmt::format(
        "{}\nShaders run under OpenGL. If this is a Vulkan shader, remove its set, push_constant and "
        "specialization constant qualifiers with [replace]; see docs/opencl-and-glsl.md",
        error.what()));
  }
  if (state.has_loop_limit) {
    load_instrumented_shader(add_loop_probe(source_.get_text(), tokens_), build);
  } else {
    interface_.emplace(shader_->get_id(), build.symbols, tokens_);
  }
}

void GlslProgram::load_instrumented_shader(const std::string& source_text, const device::Build& build) {
  try {
    shader_.emplace(source_text, source_);
  } catch (const InputError& error) {
    throw SanitizerLimitError(fmt::format("cannot instrument the shader: {}", error.what()));
  }
  interface_.emplace(shader_->get_id(), build.symbols, tokens_);
  control_block_index_ =
      glGetProgramResourceIndex(shader_->get_id(), GL_SHADER_STORAGE_BLOCK, control_block_name);
}

void GlslProgram::launch_kernel(const device::Launch& launch) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t max_group_count = state_.limits.max_group_counts[axis];
    if (launch.group_counts[axis] > max_group_count) {
      throw DeviceLimitError(
          fmt::format("the launch has {} work groups in dimension {}; the device's limit is {}",
                      launch.group_counts[axis], axis, max_group_count));
    }
  }
  interface_->bind_arguments(launch, state_.memory, state_.limits);
  if (control_block_index_ != GL_INVALID_INDEX) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, control_block_index_, state_.control_buffer.get_id());
  }
  state_.timer.record_start();
  glDispatchCompute(launch.group_counts[0], launch.group_counts[1], launch.group_counts[2]);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

}  // namespace plumbline::backends::glsl
