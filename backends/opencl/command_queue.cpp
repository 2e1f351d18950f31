#include "backends/opencl/command_queue.hpp"

#include <fmt/core.h>

namespace plumbline::backends::opencl {
namespace {

/// Bounds the memory that events use in a call with many steps.
constexpr std::size_t max_pending_launch_count = 1024;

double query_elapsed_seconds(cl_event event) {
  const auto start_nanoseconds =
      query_info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  const auto end_nanoseconds = query_info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  return 1e-9 * static_cast<double>(end_nanoseconds - start_nanoseconds);
}

}  // namespace

CommandQueue::CommandQueue(cl_device_id device_id)
    : device_id_(device_id),
      context_(create_object<ContextHandle>("creating a context", clCreateContext, nullptr, 1, &device_id_,
                                            nullptr, nullptr)),
      queue_(create_object<QueueHandle>("creating a command queue", clCreateCommandQueue, get_context(),
                                        device_id_, CL_QUEUE_PROFILING_ENABLE)) {}

CommandQueue::~CommandQueue() { clFinish(get_handle()); }

void CommandQueue::begin_call() {
  clFinish(get_handle());
  pending_launches_.clear();
  buffers_.clear();
  device_seconds_ = 0;
}

void CommandQueue::enqueue_kernel(cl_kernel kernel, const device::Launch& launch) {
  device::Extent global_size{};
  for (std::size_t axis = 0; axis < global_size.size(); ++axis) {
    global_size[axis] = launch.group_counts[axis] * launch.group_size[axis];
  }
  cl_event event = nullptr;
  check_enqueue_status(
      clEnqueueNDRangeKernel(get_handle(), kernel, launch.dimension_count, nullptr, global_size.data(),
                             launch.group_size.data(), 0, nullptr, &event),
      "launching the kernel");
  pending_launches_.emplace_back(event);
  if (pending_launches_.size() == max_pending_launch_count) wait_for_launches();
}

// After an invalid access in a kernel, NVIDIA's driver rejects later commands with CL_OUT_OF_RESOURCES, which
// would otherwise be reported as a device limit.
void CommandQueue::check_enqueue_status(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS && !pending_launches_.empty()) wait_for_launches();
  check_status(status, action);
}

double CommandQueue::wait_for_launches() {
  // An invalid access in a kernel is reported here, with an error code that depends on the driver.
  cl_int status = clFinish(get_handle());
  for (const EventHandle& event : pending_launches_) {
    if (status == CL_SUCCESS)
      status = query_info<cl_int>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status != CL_COMPLETE) break;
    device_seconds_ += query_elapsed_seconds(event.get());
  }
  pending_launches_.clear();
  if (status == CL_OUT_OF_HOST_MEMORY) check_status(status, "running the kernel");
  if (status != CL_SUCCESS) {
    throw KernelFault(KernelFault::Kind::crash,
                      fmt::format("the device aborted the kernel with OpenCL error {}", status));
  }
  return device_seconds_;
}

}  // namespace plumbline::backends::opencl
