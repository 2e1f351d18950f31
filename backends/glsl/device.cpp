#include "backends/glsl/device.hpp"

#include "backends/glsl/instrumented_program.hpp"

namespace plumbline::backends::glsl {
namespace {

enum class RaceDetection { disabled, enabled };

/// Each region is a range of one buffer object. The sanitizer is a second device that shares the context.
class GlslDevice final : public device::Device {
 public:
  GlslDevice(std::shared_ptr<Context> context, device::DeviceInfo info, RaceDetection race_detection)
      : context_(std::move(context)),
        info_(std::move(info)),
        race_detection_(race_detection),
        state_{.has_loop_limit = info_.name.contains("llvmpipe"), .timer = DeviceTimer(info_.device_class)} {
    state_.control_buffer.reserve(sizeof(ControlHeader) + sizeof(AccessEvent));
  }

  device::DeviceInfo get_info() const override {
    return race_detection_ == RaceDetection::enabled ? device::DeviceInfo{.name = "the shader race detector"}
                                                     : info_;
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    if (race_detection_ == RaceDetection::enabled)
      return std::make_unique<InstrumentedProgram>(state_, build);
    return std::make_unique<GlslProgram>(state_, build);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> regions) override {
    state_.memory.reserve(size);
    state_.memory_size = size;
    state_.regions.assign_range(regions);
    state_.timer.reset();
    if (state_.has_loop_limit) state_.write_control_header({});
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    state_.memory.write_bytes(offset, bytes);
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    state_.memory.read_bytes(offset, bytes);
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    state_.memory.fill_range(offset, size, word);
  }

  Timing finish_call() override {
    const double device_seconds = state_.timer.measure_elapsed_seconds();
    check_gl_error("running the shader");
    if (state_.has_loop_limit) state_.read_control_header();
    return {.device_seconds = device_seconds};
  }

  std::unique_ptr<device::Device> make_sanitizer_device(bool /*thorough*/) override {
    return std::make_unique<GlslDevice>(context_, info_, RaceDetection::enabled);
  }

 private:
  std::shared_ptr<Context> context_;
  device::DeviceInfo info_;
  RaceDetection race_detection_;
  DeviceState state_;
};

}  // namespace

std::unique_ptr<device::Device> open_device(const Adapter& adapter) {
  return std::make_unique<GlslDevice>(std::make_shared<Context>(adapter.display), adapter.info,
                                      RaceDetection::disabled);
}

}  // namespace plumbline::backends::glsl
