#include "backends/opencl/device.hpp"

#include "backends/opencl/oclgrind.hpp"
#include "backends/opencl/platforms.hpp"
#include "backends/opencl/program.hpp"

namespace plumbline::backends::opencl {
namespace {

/// Each region is a sub-buffer of one buffer object.
class OpenClDevice final : public device::Device {
 public:
  explicit OpenClDevice(cl_device_id device_id) : queue_(device_id) {}

  device::DeviceInfo get_info() const override { return query_device_info(queue_.get_device_id()); }

  std::unique_ptr<device::Program> compile_program(const device::Build& build) override {
    return std::make_unique<OpenClProgram>(queue_, build);
  }

  void allocate_memory(std::size_t size, std::span<const device::Region> regions) override {
    queue_.begin_call();
    if (size > capacity_) {
      memory_.reset();
      capacity_ = 0;
      memory_ = create_object<BufferHandle>("allocating a buffer", clCreateBuffer, queue_.get_context(),
                                            CL_MEM_READ_WRITE, size, nullptr);
      capacity_ = size;
    }
    for (const device::Region& region : regions) {
      const cl_buffer_region range{region.offset, region.size};
      queue_.add_buffer(region,
                        create_object<BufferHandle>("creating a sub-buffer", clCreateSubBuffer, memory_.get(),
                                                    CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &range));
    }
  }

  void write_memory(std::size_t offset, std::span<const std::byte> bytes) override {
    queue_.check_enqueue_status(clEnqueueWriteBuffer(queue_.get_handle(), memory_.get(), CL_TRUE, offset,
                                                     bytes.size(), bytes.data(), 0, nullptr, nullptr),
                                "writing a buffer");
  }

  void read_memory(std::size_t offset, std::span<std::byte> bytes) override {
    check_status(clEnqueueReadBuffer(queue_.get_handle(), memory_.get(), CL_TRUE, offset, bytes.size(),
                                     bytes.data(), 0, nullptr, nullptr),
                 "reading a buffer");
  }

  void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) override {
    queue_.check_enqueue_status(clEnqueueFillBuffer(queue_.get_handle(), memory_.get(), &word, sizeof word,
                                                    offset, size, 0, nullptr, nullptr),
                                "filling a buffer");
  }

  Timing finish_call() override { return {.device_seconds = queue_.wait_for_launches()}; }

  std::unique_ptr<device::Device> make_sanitizer_device(bool /*thorough*/) override {
    return open_oclgrind();
  }

 private:
  BufferHandle memory_;
  std::size_t capacity_ = 0;
  CommandQueue queue_;
};

}  // namespace

std::unique_ptr<device::Device> open_device(cl_device_id device_id) {
  return std::make_unique<OpenClDevice>(device_id);
}

}  // namespace plumbline::backends::opencl
