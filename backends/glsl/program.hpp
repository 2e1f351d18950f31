#pragma once

#include <optional>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/glsl/gl_objects.hpp"
#include "backends/glsl/instrumentation.hpp"
#include "backends/glsl/shader_interface.hpp"

namespace plumbline::backends::glsl {

/// The state that a device shares with its programs.
struct DeviceState {
  bool has_loop_limit = false;  ///< See add_loop_probe.
  DeviceLimits limits;
  Buffer memory;
  std::size_t memory_size = 0;
  std::vector<device::Region> regions;
  Buffer control_buffer;  ///< A ControlHeader, followed by the access log.
  DeviceTimer timer;

  void write_control_header(const ControlHeader& header) const;

  /// Throws LoopLimitError if a shader has reached the driver's loop iteration limit.
  ControlHeader read_control_header() const;
};

/// The user's shader. It is modified only on a device that has a loop iteration limit.
class GlslProgram : public device::Program {
 public:
  GlslProgram(DeviceState& state, const device::Build& build);

  device::Signature get_signature(std::size_t /*entry_index*/) const override {
    return interface_->get_signature();
  }
  void launch_kernel(const device::Launch& launch) override;

 protected:
  /// Replaces the shader with a result of instrumentation.hpp. Throws SanitizerLimitError if it does not
  /// compile.
  void load_instrumented_shader(const std::string& source_text, const device::Build& build);

  DeviceState& get_state() const { return state_; }
  const device::JoinedSource& get_source() const { return source_; }
  const TokenSequence& get_tokens() const { return tokens_; }

 private:
  DeviceState& state_;
  device::JoinedSource source_;
  TokenSequence tokens_;
  std::optional<Shader> shader_;
  std::optional<ShaderInterface> interface_;
  GLuint control_block_index_ = GL_INVALID_INDEX;
};

}  // namespace plumbline::backends::glsl
