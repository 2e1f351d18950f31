#include <algorithm>
#include <cstring>

#include "backends/cuda/devices.hpp"
#include "backends/cuda/entry_table.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/worker/guarded_buffer.hpp"
#include "simulators/cuda/include/plumbline_simulator/api_types.hpp"

namespace plumbline::backends::cuda {
namespace {

struct DeviceMemory {
  GuardedBuffer storage{"device memory", 1};
  std::vector<device::Region> regions;

  std::byte* get_address(std::size_t offset) const { return storage.get_bytes().data() + offset; }

  /// Three quarters of the gap between two buffers are attributed to the first, because overflows are more
  /// common than underflows.
  std::vector<plumbline_simulator::DeviceBuffer> list_buffers() const {
    std::vector<plumbline_simulator::DeviceBuffer> buffers;
    std::size_t previous_end = 0;
    for (const device::Region& region : regions) {
      const std::size_t trailing_guard_bytes = region.guard_bytes / 4 * 3;
      buffers.push_back({.name = region.name.c_str(),
                         .data = get_address(region.offset),
                         .size = region.size,
                         .leading_guard_bytes = region.offset - previous_end,
                         .trailing_guard_bytes = trailing_guard_bytes});
      previous_end = region.offset + region.size + trailing_guard_bytes;
    }
    return buffers;
  }
};

class SimulatorProgram final : public device::Program {
 public:
  SimulatorProgram(const std::filesystem::path& path, const device::Build& build, const DeviceMemory& memory)
      : library_(path), entry_table_(path, build), memory_(memory) {}

  device::Signature get_signature(std::size_t entry_index) const override {
    return entry_table_.get_signature(entry_index);
  }

  void launch_kernel(const device::Launch& launch) override {
    const std::vector<plumbline_simulator::DeviceBuffer> buffers = memory_.list_buffers();
    library_.get_control().set_buffers(buffers.data(), buffers.size());
    check_status(library_.invoke_checked([&] {
      return entry_table_.launch_entry(launch, reinterpret_cast<std::uintptr_t>(memory_.get_address(0)));
    }));
  }

 private:
  SimulatorLibrary library_;
  EntryTable entry_table_;
  const DeviceMemory& memory_;
};

class SimulatorDevice : public device::Device {
 public:
  SimulatorDevice(std::filesystem::path manifest_directory, RaceDetection race_detection)
      : manifest_directory_(std::move(manifest_directory)), race_detection_(race_detection) {}

  device::DeviceInfo get_info() const override {
    return {
        .name = race_detection_ == RaceDetection::enabled ? race_detector_name : get_simulator_device().name,
        .device_class = DeviceClass::simulated,
        .compute_unit_count = static_cast<std::size_t>(cudaDeviceProp{}.multiProcessorCount),
        .sanitizer_body_count = race_detector_body_count};
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    return std::make_unique<SimulatorProgram>(
        build_for_simulator(make_entry_table_config(build, manifest_directory_), race_detection_), build,
        memory_);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> regions) override {
    if (size > memory_.storage.get_bytes().size())
      memory_.storage.resize(size, GuardedBuffer::GuardSide::end, device::region_alignment);
    memory_.regions.assign(regions.begin(), regions.end());
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, memory_.get_address(offset));
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    std::copy_n(memory_.get_address(offset), bytes.size(), bytes.begin());
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    std::fill_n(reinterpret_cast<std::uint32_t*>(memory_.get_address(offset)), size / sizeof word, word);
  }

  Timing finish_call() override { return {}; }

  std::unique_ptr<device::Device> make_sanitizer_device(bool /*thorough*/) override {
    return open_simulator(manifest_directory_, RaceDetection::enabled);
  }

 protected:
  const std::filesystem::path& get_manifest_directory() const { return manifest_directory_; }

 private:
  std::filesystem::path manifest_directory_;
  RaceDetection race_detection_;
  DeviceMemory memory_;
};

class PrebuildingSimulator final : public SimulatorDevice {
 public:
  using SimulatorDevice::SimulatorDevice;

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    build_all_variants(make_entry_table_config(build, get_manifest_directory()));
    return SimulatorDevice::compile_program(build);
  }
};

}  // namespace

std::unique_ptr<device::Device> open_prebuilding_simulator(const std::filesystem::path& manifest_directory) {
  return std::make_unique<PrebuildingSimulator>(manifest_directory, RaceDetection::disabled);
}

std::unique_ptr<device::Device> open_simulator(const std::filesystem::path& manifest_directory,
                                               RaceDetection race_detection) {
  return std::make_unique<SimulatorDevice>(manifest_directory, race_detection);
}

}  // namespace plumbline::backends::cuda
