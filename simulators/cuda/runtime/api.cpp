#include "simulators/cuda/include/plumbline_simulator/api.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "simulators/cuda/runtime/capture.hpp"
#include "simulators/cuda/runtime/last_error.hpp"
#include "simulators/cuda/runtime/memory.hpp"

namespace plumbline_simulator {
namespace {

cudaError_t last_error = cudaSuccess;

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* description;
};

/// Returns the text of cudaErrorUnknown for an error that the simulator never produces.
const ErrorText& find_error_text(cudaError_t error) {
  static constexpr auto texts = std::to_array<ErrorText>({
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      {cudaErrorInvalidSymbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
      {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      {cudaErrorIllegalState, "cudaErrorIllegalState",
       "the operation cannot be performed in the present state"},
      {cudaErrorStreamCaptureUnsupported, "cudaErrorStreamCaptureUnsupported",
       "operation not permitted when stream is capturing"},
      {cudaErrorStreamCaptureInvalidated, "cudaErrorStreamCaptureInvalidated",
       "operation failed due to a previous error during capture"},
      {cudaErrorStreamCaptureMerge, "cudaErrorStreamCaptureMerge",
       "operation would result in a merge of separate capture sequences"},
      {cudaErrorStreamCaptureUnmatched, "cudaErrorStreamCaptureUnmatched",
       "capture was not ended in the same stream as it began"},
      {cudaErrorStreamCaptureUnjoined, "cudaErrorStreamCaptureUnjoined",
       "capturing stream has unjoined work"},
      {cudaErrorStreamCaptureIsolation, "cudaErrorStreamCaptureIsolation",
       "dependency created on uncaptured work in another stream"},
      {cudaErrorStreamCaptureImplicit, "cudaErrorStreamCaptureImplicit",
       "operation would make the legacy stream depend on a capturing blocking stream"},
      {cudaErrorCapturedEvent, "cudaErrorCapturedEvent",
       "operation not permitted on an event last recorded in a capturing stream"},
      {cudaErrorNotReady, "cudaErrorNotReady", "device not ready"},
      {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
  });
  return *std::find_if(texts.begin(), texts.end() - 1,
                       [=](const ErrorText& text) { return text.error == error; });
}

cudaError_t allocate_memory(void** result, size_t size, RegionKind kind) {
  *result = size == 0 ? nullptr : allocate_region(size, kind);
  return *result != nullptr || size == 0 ? cudaSuccess : set_last_error(cudaErrorMemoryAllocation);
}

}  // namespace

cudaError_t set_last_error(cudaError_t error) { return last_error = error; }

cudaError_t allocate_device_memory(void** result, size_t size) {
  if (const cudaError_t status = check_unsafe_call()) return status;
  return allocate_memory(result, size, RegionKind::device);
}

cudaError_t allocate_stream_ordered_memory(void** result, size_t size) {
  return allocate_memory(result, size, RegionKind::device);
}

cudaError_t allocate_pinned_memory(void** result, size_t size) {
  if (const cudaError_t status = check_unsafe_call()) return status;
  return allocate_memory(result, size, RegionKind::pinned);
}

}  // namespace plumbline_simulator

using plumbline_simulator::set_last_error;
using plumbline_simulator::store_result;

cudaError_t cudaGetLastError() { return std::exchange(plumbline_simulator::last_error, cudaSuccess); }
extern "C" [[gnu::visibility("default")]] int plumbline_take_last_error() { return cudaGetLastError(); }
cudaError_t cudaPeekAtLastError() { return plumbline_simulator::last_error; }
const char* cudaGetErrorName(cudaError_t error) { return plumbline_simulator::find_error_text(error).name; }
const char* cudaGetErrorString(cudaError_t error) {
  return plumbline_simulator::find_error_text(error).description;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : set_last_error(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  static constexpr cudaDeviceProp properties;
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock:
      return store_result(value, properties.maxThreadsPerBlock);
    case cudaDevAttrMaxBlockDimX:
      return store_result(value, properties.maxThreadsDim[0]);
    case cudaDevAttrMaxGridDimX:
      return store_result(value, properties.maxGridSize[0]);
    case cudaDevAttrMaxGridDimY:
      return store_result(value, properties.maxGridSize[1]);
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return store_result(value, properties.sharedMemPerBlock);
    case cudaDevAttrWarpSize:
      return store_result(value, properties.warpSize);
    case cudaDevAttrClockRate:
      return store_result(value, properties.clockRate);
    case cudaDevAttrMultiProcessorCount:
      return store_result(value, properties.multiProcessorCount);
    case cudaDevAttrComputeMode:
      return store_result(value, properties.computeMode);
    case cudaDevAttrL2CacheSize:
      return store_result(value, properties.l2CacheSize);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return store_result(value, properties.maxThreadsPerMultiProcessor);
    case cudaDevAttrComputeCapabilityMajor:
      return store_result(value, properties.major);
    case cudaDevAttrComputeCapabilityMinor:
      return store_result(value, properties.minor);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return store_result(value, properties.sharedMemPerMultiprocessor);
    case cudaDevAttrCooperativeLaunch:
      return store_result(value, properties.cooperativeLaunch);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return store_result(value, properties.sharedMemPerBlockOptin);
  }
  return set_last_error(cudaErrorInvalidValue);
}

cudaError_t cudaHostRegister(void* host, size_t size, unsigned /*flags*/) {
  plumbline_simulator::register_region(host, size, plumbline_simulator::RegionKind::registered);
  return cudaSuccess;
}

// It waits for the device, unless a kernel calls it.
cudaError_t cudaFree(void* address) {
  if (address == nullptr) return cudaSuccess;
  if (const cudaError_t status = plumbline_simulator::check_unsafe_call()) return status;
  if (plumbline_simulator::running_operation == nullptr) plumbline_simulator::wait_for_all_streams();
  return plumbline_simulator::free_region(address) ? cudaSuccess : set_last_error(cudaErrorInvalidValue);
}
