#include "backends/opencl/oclgrind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>

#include "backends/device/memory_file.hpp"
#include "backends/opencl/oclgrind_log.hpp"
#include "backends/opencl/platforms.hpp"
#include "backends/opencl/program.hpp"

namespace plumbline::backends::opencl {
namespace {

/// Reads Oclgrind's log after each launch, so that its line numbers can be mapped to this program's source.
class OclgrindProgram final : public OpenClProgram {
 public:
  OclgrindProgram(CommandQueue& queue, const device::Build& build, std::istream& log)
      : OpenClProgram(queue, build), log_(log) {}

  void launch_kernel(const device::Launch& launch) override {
    OpenClProgram::launch_kernel(launch);
    get_queue().wait_for_launches();
    log_.clear();
    check_oclgrind_log(std::string(std::istreambuf_iterator<char>(log_), {}), get_source());
  }

 private:
  std::istream& log_;
};

/// Each region is a separate buffer object in host memory, because Oclgrind checks only the bounds of whole
/// buffers.
class OclgrindDevice final : public device::Device {
 public:
  explicit OclgrindDevice(cl_device_id device_id) : log_(log_file_.get_path()) {
    setenv("OCLGRIND_LOG", log_file_.get_path().c_str(), 1);
    queue_.emplace(device_id);
  }

  device::DeviceInfo get_info() const override {
    return {.name = "Oclgrind", .device_class = DeviceClass::simulated};
  }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override try {
    // Oclgrind does not support NVIDIA's compiler options.
    device::Build portable_build = build;
    std::erase_if(portable_build.options,
                  [](const std::string& option) { return option.starts_with("-cl-nv-"); });
    return std::make_unique<OclgrindProgram>(*queue_, portable_build, log_);
  } catch (const InputError& error) {
    throw SanitizerLimitError(fmt::format("Oclgrind cannot compile the kernel: {}", error.what()));
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> regions) override {
    queue_->begin_call();
    memory_.resize(size);
    for (const device::Region& region : regions) {
      queue_->add_buffer(
          region, create_object<BufferHandle>("allocating a buffer", clCreateBuffer, queue_->get_context(),
                                              CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, region.size,
                                              &memory_[region.offset]));
    }
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, &memory_[offset]);
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    std::copy_n(&memory_[offset], bytes.size(), bytes.begin());
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    for (std::size_t index = offset; index < offset + size; index += sizeof word) {
      std::memcpy(&memory_[index], &word, sizeof word);
    }
  }

  Timing finish_call() override { return {}; }

 private:
  device::MemoryFile log_file_;
  std::ifstream log_;
  device::Bytes memory_;
  std::optional<CommandQueue> queue_;
};

}  // namespace

std::unique_ptr<device::Device> open_oclgrind() {
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_MAX_ERRORS", "20000", 1);
  // These limits are at least those of any GPU, so that they exclude no kernel.
  setenv("OCLGRIND_MAX_WGSIZE", "4096", 1);
  setenv("OCLGRIND_LOCAL_MEM_SIZE", "1048576", 1);
  setenv("OCLGRIND_CONSTANT_MEM_SIZE", "16777216", 1);
  setenv("OCLGRIND_GLOBAL_MEM_SIZE", "2147483647", 1);
  for (const char* directory : {"", "/usr/lib/oclgrind/", "/usr/lib64/oclgrind/", "/usr/local/lib/"}) {
    const auto device_ids = find_driver_devices(std::string(directory) + "liboclgrind-rt-icd.so");
    if (!device_ids.empty()) return std::make_unique<OclgrindDevice>(device_ids.front());
  }
  return nullptr;
}

}  // namespace plumbline::backends::opencl
