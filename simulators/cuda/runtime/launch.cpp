// Kernel launches, and host code that emulates them.
#include "simulators/cuda/include/plumbline_simulator/launch.hpp"

#include <unwind.h>

#include <map>
#include <memory>
#include <utility>

#include "simulators/cuda/include/plumbline_simulator/shared_memory.hpp"
#include "simulators/cuda/runtime/capture.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/host_accesses.hpp"
#include "simulators/cuda/runtime/last_error.hpp"
#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

namespace plumbline_simulator {
namespace {

KernelLaunch next_launch;

/// The values of cudaFuncAttributeMaxDynamicSharedMemorySize, by the kernel's address.
std::map<const void*, size_t>& get_shared_memory_limits() {
  static auto* const limits = new std::map<const void*, size_t>;
  return *limits;
}

size_t get_max_shared_bytes(const KernelLaunch& kernel_launch) {
  const auto& limits = get_shared_memory_limits();
  if (limits.empty()) return max_default_shared_bytes;
  const auto entry = limits.find(_Unwind_FindEnclosingFunction(kernel_launch.kernel_instruction));
  return entry != limits.end() ? entry->second : max_default_shared_bytes;
}

bool is_within_limits(dim3 size, const int (&limits)[3]) {
  const auto is_in_range = [](unsigned value, unsigned limit) { return value >= 1 && value <= limit; };
  return is_in_range(size.x, limits[0]) && is_in_range(size.y, limits[1]) && is_in_range(size.z, limits[2]);
}

bool is_valid_configuration(dim3 grid_size, dim3 block_size) {
  static constexpr cudaDeviceProp properties;
  return is_within_limits(grid_size, properties.maxGridSize) &&
         is_within_limits(block_size, properties.maxThreadsDim) &&
         block_size.x * block_size.y * block_size.z <= max_threads_per_block;
}

}  // namespace

void set_next_kernel(const Closure& body, const char* kernel_name, void* kernel_instruction) {
  if (execution.thread != nullptr) {
    raise_fault(FaultKind::unsupported_feature,
                std::string("launches from device code (") + kernel_name + ")");
  }
  next_launch = {body, kernel_name, kernel_instruction};
}

cudaError_t launch_kernel(dim3 grid_size, dim3 block_size, size_t shared_bytes, cudaStream_t stream) {
  KernelLaunch kernel_launch = std::exchange(next_launch, {});
  // The translation of `c ? a<<<...>>>() : b<<<...>>>()` calls this function with b's configuration even if
  // `c` is true, because the comma operator has a lower precedence than the conditional.
  if (kernel_launch.body.data == nullptr) return cudaSuccess;
  const std::shared_ptr<void> body_owner(kernel_launch.body.data, kernel_launch.body.destroy);
  if (!is_valid_configuration(grid_size, block_size)) return set_last_error(cudaErrorInvalidConfiguration);
  if (shared_bytes > get_max_shared_bytes(kernel_launch)) return set_last_error(cudaErrorInvalidValue);
  kernel_launch.grid_size = grid_size;
  kernel_launch.block_size = block_size;
  const auto run_kernel = [kernel_launch, body_owner, shared_bytes] {
    throw_if_fault_recorded();
    set_dynamic_shared_size(shared_bytes);
    (is_race_detector_enabled ? run_instrumented_grid : run_grid)(kernel_launch);
  };
  return enqueue_work(
      stream, {kernel_launch.kernel_name, get_instruction_offset(__builtin_return_address(0)), run_kernel});
}

cudaError_t enqueue_host_work(const Closure& work, cudaStream_t stream) {
  const auto run_work = [work, owner = std::shared_ptr<void>(work.data, work.destroy)] {
    is_emulating_device_work = true;
    work.invoke(work.data);
    is_emulating_device_work = false;
  };
  return enqueue_work(stream,
                      {"a CUB algorithm", get_instruction_offset(__builtin_return_address(0)), run_work});
}

cudaError_t set_function_attribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (static_cast<size_t>(value) > max_opt_in_shared_bytes) return set_last_error(cudaErrorInvalidValue);
  get_shared_memory_limits()[kernel] = value;
  return cudaSuccess;
}

}  // namespace plumbline_simulator
