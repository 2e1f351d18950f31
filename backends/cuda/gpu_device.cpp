#include <utility>

#include "backends/cuda/devices.hpp"
#include "backends/cuda/entry_table.hpp"
#include "backends/cuda/kernel_library.hpp"

namespace plumbline::backends::cuda {
namespace {

/// CUdeviceptr.
using DeviceAddress = unsigned long long;

/// Measures the time from the start of the first launch to the end of the last one, on the default stream.
class EventTimer {
 public:
  EventTimer() {
    check_status(call_driver("cuEventCreate", &start_event_, 0U));
    check_status(call_driver("cuEventCreate", &stop_event_, 0U));
  }
  ~EventTimer() {
    call_driver("cuEventDestroy_v2", start_event_);
    call_driver("cuEventDestroy_v2", stop_event_);
  }
  EventTimer(const EventTimer&) = delete;
  EventTimer& operator=(const EventTimer&) = delete;

  void record_launch_start() {
    if (!std::exchange(is_running_, true)) record_event(start_event_);
  }
  void record_launch_end() const { record_event(stop_event_); }

  /// Resets the timer. The device must be idle.
  double take_elapsed_seconds() {
    float milliseconds = 0;
    if (std::exchange(is_running_, false))
      check_status(call_driver("cuEventElapsedTime", &milliseconds, start_event_, stop_event_));
    return milliseconds / 1e3;
  }

 private:
  static void record_event(void* event) {
    check_status(call_driver("cuEventRecord", event, static_cast<void*>(nullptr)));
  }

  void* start_event_ = nullptr;
  void* stop_event_ = nullptr;
  bool is_running_ = false;
};

class GpuProgram final : public device::Program {
 public:
  GpuProgram(EntryTable entry_table, const DeviceAddress& base_address, EventTimer& timer)
      : entry_table_(std::move(entry_table)), base_address_(base_address), timer_(timer) {}

  device::Signature get_signature(std::size_t entry_index) const override {
    return entry_table_.get_signature(entry_index);
  }

  void launch_kernel(const device::Launch& launch) override {
    timer_.record_launch_start();
    check_status(entry_table_.launch_entry(launch, base_address_));
    timer_.record_launch_end();
  }

 private:
  EntryTable entry_table_;
  const DeviceAddress& base_address_;
  EventTimer& timer_;
};

class GpuDevice final : public device::Device {
 public:
  GpuDevice(std::filesystem::path manifest_directory, Gpu gpu)
      : manifest_directory_(std::move(manifest_directory)), gpu_(std::move(gpu)) {}
  ~GpuDevice() override { free_memory(); }
  GpuDevice(const GpuDevice&) = delete;
  GpuDevice& operator=(const GpuDevice&) = delete;

  device::DeviceInfo get_info() const override {
    return {.name = gpu_.device.name,
            .driver = gpu_.device.driver,
            .device_class = DeviceClass::gpu,
            .compute_unit_count = static_cast<std::size_t>(gpu_.multiprocessor_count),
            .sanitizer_body_count = race_detector_body_count};
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    const std::filesystem::path library =
        build_for_gpu(make_entry_table_config(build, manifest_directory_), gpu_.architecture);
    start_cuda_runtime(library);
    return std::make_unique<GpuProgram>(EntryTable(library, build), base_address_, timer_);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> /*regions*/) override {
    if (size <= capacity_) return;
    free_memory();
    check_status(call_driver("cuMemAlloc_v2", &base_address_, size));
    capacity_ = size;
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    check_status(call_driver("cuMemcpyHtoD_v2", base_address_ + offset, bytes.data(), bytes.size()));
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    check_status(call_driver("cuMemcpyDtoH_v2", bytes.data(), base_address_ + offset, bytes.size()));
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    check_status(call_driver("cuMemsetD32_v2", base_address_ + offset, word, size / sizeof word));
  }

  Timing finish_call() override {
    check_status(call_driver("cuCtxSynchronize"));
    return {.device_seconds = timer_.take_elapsed_seconds()};
  }

  /// A race often has no visible effect on a GPU, so the simulator's race detector is used here too.
  std::unique_ptr<device::Device> make_sanitizer_device(bool /*thorough*/) override {
    return open_simulator(manifest_directory_, RaceDetection::enabled);
  }

 private:
  void free_memory() {
    if (std::exchange(capacity_, 0) != 0) call_driver("cuMemFree_v2", base_address_);
  }

  std::filesystem::path manifest_directory_;
  Gpu gpu_;
  EventTimer timer_;
  DeviceAddress base_address_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace

std::unique_ptr<device::Device> open_gpu(const std::filesystem::path& manifest_directory, const Gpu& gpu) {
  set_current_gpu(gpu);
  return std::make_unique<GpuDevice>(manifest_directory, gpu);
}

}  // namespace plumbline::backends::cuda
