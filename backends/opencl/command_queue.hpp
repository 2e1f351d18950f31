#pragma once

#include <map>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/opencl/api.hpp"

namespace plumbline::backends::opencl {

/// A context with one in-order command queue. It owns the buffers and launch events of the current call.
class CommandQueue {
 public:
  explicit CommandQueue(cl_device_id device_id);
  ~CommandQueue();
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  cl_device_id get_device_id() const { return device_id_; }
  cl_context get_context() const { return context_.get(); }
  cl_command_queue get_handle() const { return queue_.get(); }

  /// Waits for the previous call and releases its buffers.
  void begin_call();

  void add_buffer(const device::Region& region, BufferHandle buffer) {
    buffers_[region.offset] = std::move(buffer);
  }
  cl_mem get_buffer(const device::Region& region) const { return buffers_.at(region.offset).get(); }

  void enqueue_kernel(cl_kernel kernel, const device::Launch& launch);

  /// Like check_status, but throws KernelFault if an earlier launch caused the failure.
  void check_enqueue_status(cl_int status, std::string_view action);

  /// Returns the device time of the current call so far, in seconds. Throws KernelFault if a launch failed.
  double wait_for_launches();

 private:
  cl_device_id device_id_;
  ContextHandle context_;
  QueueHandle queue_;
  std::map<std::size_t, BufferHandle> buffers_;  ///< Keyed by Region::offset.
  std::vector<EventHandle> pending_launches_;
  double device_seconds_ = 0;
};

}  // namespace plumbline::backends::opencl
