#include "backends/gen/backend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/device/kernel.hpp"
#include "simulators/gen/assembler/assembler.hpp"
#include "simulators/gen/emulator/emulator.hpp"
#include "simulators/gen/isa/messages.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::gen {
namespace {

namespace simulator = simulators::gen;

struct EmulatorConfig {
  const char* name;
  const char* description;
  simulator::FloatModel float_model;
  bool detect_races = false;
};

constexpr std::array device_configs{
    EmulatorConfig{"Gen7.5 emulator", "correctly rounded math, fused mad", {}},
    EmulatorConfig{"Gen7.5 emulator, seeded math error",
                   "rcp within 1 ulp, sqrt and rsq within 4, fused mad",
                   {.math_error_seed = 1}},
    EmulatorConfig{"Gen7.5 emulator, unfused mad", "correctly rounded math", {.is_mad_fused = false}},
};

/// Shared by all programs of one device.
struct DeviceState {
  EmulatorConfig config;
  std::vector<std::uint32_t> memory;
  simulator::ExecutionCounts counts;

  /// `offset` and `size` are in bytes.
  std::span<std::uint32_t> get_dwords(std::size_t offset, std::size_t size) {
    return std::span(memory).subspan(offset / 4, size / 4);
  }
};

/// Derives the buffer parameters from the binding indices of the program's send instructions.
device::Signature infer_signature(const simulator::Program& program) {
  const device::KernelParameter unused_parameter{.kind = device::KernelParameter::Kind::unused,
                                                 .is_read_only = true};
  std::vector<device::KernelParameter> parameters;
  for (const simulator::Encoding& encoding : program.code) {
    const simulator::Instruction instruction = *simulator::decode_instruction(encoding);
    const simulator::Message* message = simulator::find_message(instruction);
    if (message == nullptr) continue;
    const unsigned binding_index = simulator::get_binding_index(instruction);
    const std::size_t parameter_index = binding_index - simulator::first_binding_index;
    parameters.resize(std::max(parameters.size(), parameter_index + 1), unused_parameter);
    device::KernelParameter& parameter = parameters[parameter_index];
    parameter.kind = device::KernelParameter::Kind::buffer;
    parameter.type_name = fmt::format("bind {:#x}", binding_index);
    parameter.is_read_only = parameter.is_read_only && !message->is_store();
  }
  parameters.push_back(unused_parameter);
  return {.arguments = parameters, .fixed_group_size = device::Extent{program.threads_per_group, 1, 1}};
}

class EmulatedProgram final : public device::Program {
 public:
  // The emulator is constructed first, because it validates the instructions that infer_signature decodes.
  EmulatedProgram(const simulator::Program& program, DeviceState& state)
      : emulator_(program), signature_(infer_signature(program)), state_(state) {}

  device::Signature get_signature(std::size_t /*entry_index*/) const override { return signature_; }

  void launch_kernel(const device::Launch& launch_config) override {
    simulator::Dispatch dispatch{.group_counts = launch_config.group_counts,
                                 .float_model = state_.config.float_model,
                                 .detect_races = state_.config.detect_races};
    for (const device::Argument& argument : launch_config.arguments) {
      const device::Region& region = argument.region;
      dispatch.buffers.push_back({region.name, state_.get_dwords(region.offset, region.size)});
    }
    state_.counts += emulator_.run_dispatch(dispatch);
  }

 private:
  simulator::Emulator emulator_;
  device::Signature signature_;
  DeviceState& state_;
};

class EmulatedDevice final : public device::Device {
 public:
  explicit EmulatedDevice(const EmulatorConfig& config) : state_{.config = config} {}

  device::DeviceInfo get_info() const override {
    return {state_.config.name, state_.config.description, DeviceClass::simulated};
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    const std::filesystem::path& source_path = build.sources.at(0);
    if (build.sources.size() > 1 || !build.options.empty() || !build.includes.empty() ||
        !build.symbols.empty()) {
      throw InputError(fmt::format(
          "{}: a GEN pass accepts one source and no flags, includes or parameters; pass values in a buffer",
          source_path.string()));
    }
    simulator::Program program = simulator::assemble_file(source_path);
    program.file_name = source_path.filename();
    return std::make_unique<EmulatedProgram>(program, state_);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> /*regions*/) override {
    state_.memory.resize(std::max(state_.memory.size(), (size + 3) / 4));
    state_.counts = {};
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, get_address(offset));
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    std::copy_n(get_address(offset), bytes.size(), bytes.begin());
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t pattern) override {
    std::ranges::fill(state_.get_dwords(offset, size), pattern);
  }

  Timing finish_call() override {
    return {.counters = {{"instructions", static_cast<double>(state_.counts.instruction_count)},
                         {"sends", static_cast<double>(state_.counts.send_count)}}};
  }

  std::unique_ptr<device::Device> make_sanitizer_device(bool /*thorough*/) override {
    EmulatorConfig config = state_.config;
    config.name = "the emulator's race detector";
    config.detect_races = true;
    return std::make_unique<EmulatedDevice>(config);
  }

 private:
  std::byte* get_address(std::size_t offset) {
    return std::as_writable_bytes(std::span(state_.memory)).data() + offset;
  }

  DeviceState state_;
};

std::vector<Device> list_emulated_devices() {
  std::vector<Device> emulated_devices;
  emulated_devices.reserve(device_configs.size());
  for (const EmulatorConfig& config : device_configs) {
    emulated_devices.push_back({config.name, config.description, DeviceClass::simulated});
  }
  return emulated_devices;
}

std::unique_ptr<Kernel> open_emulated_kernel(const Manifest& manifest, const WorkerSession& session) {
  return device::make_kernel(manifest, [&] {
    return std::make_unique<EmulatedDevice>(
        device_configs[choose_device(list_emulated_devices(), session.device)]);
  });
}

}  // namespace

Backend make_backend() {
  return {.open_kernel = open_emulated_kernel, .list_devices = list_emulated_devices};
}

}  // namespace plumbline::backends::gen
