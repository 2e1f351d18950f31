#pragma once

#include <algorithm>
#include <cstring>
#include <functional>

#include "backends/device/device.hpp"

// A device whose kernel is a lambda, for testing the code that all device back ends share.
namespace plumbline::test {

namespace device = backends::device;

struct FakeDeviceState {
  /// These two refer to the arguments of the last launch.
  float* get_buffer(std::size_t argument_index) {
    return reinterpret_cast<float*>(&memory[last_launch.arguments[argument_index].region.offset]);
  }
  double load_value(std::size_t argument_index, device::Scalar type, std::size_t offset = 0) const {
    return load_scalar(type, &last_launch.arguments[argument_index].value[offset]);
  }

  std::function<void()> run_kernel = [] {};
  device::Signature kernel_signature;
  device::Bytes memory;
  device::Launch last_launch;
  std::vector<device::Build> builds;
  int allocation_count = 0;
};

class FakeProgram final : public device::Program {
 public:
  explicit FakeProgram(FakeDeviceState& state) : state_(state) {}

  device::Signature get_signature(std::size_t /*entry_index*/) const override {
    return state_.kernel_signature;
  }

  void launch_kernel(const device::Launch& launch) override {
    state_.last_launch = launch;
    state_.run_kernel();
  }

 private:
  FakeDeviceState& state_;
};

class FakeDevice final : public device::Device {
 public:
  explicit FakeDevice(FakeDeviceState& state) : state_(state) {}

  device::DeviceInfo get_info() const override {
    return {.name = "fake", .device_class = DeviceClass::gpu, .compute_unit_count = 3};
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    state_.builds.push_back(build);
    return std::make_unique<FakeProgram>(state_);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> /*regions*/) override {
    state_.memory.resize(size);
    ++state_.allocation_count;
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(&state_.memory[offset], bytes.data(), bytes.size());
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), &state_.memory[offset], bytes.size());
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    std::fill_n(reinterpret_cast<std::uint32_t*>(&state_.memory[offset]), size / sizeof word, word);
  }

  Timing finish_call() override { return {}; }

 private:
  FakeDeviceState& state_;
};

}  // namespace plumbline::test
