// Streams and events, and the calls in which the host waits for them.
#include <chrono>

#include "simulators/cuda/include/plumbline_simulator/api.hpp"
#include "simulators/cuda/runtime/capture.hpp"
#include "simulators/cuda/runtime/last_error.hpp"

struct CUevent_st {
  bool has_timing = true;
  bool is_recorded = false;  ///< Outside a capture.
  std::chrono::steady_clock::time_point time;
  plumbline_simulator::StreamClock clock;
  plumbline_simulator::CapturePosition position;
};

using namespace plumbline_simulator;

cudaError_t cudaDeviceSynchronize() {
  if (const cudaError_t status = check_device_synchronization()) return status;
  wait_for_all_streams();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return store_result(stream, &create_stream((flags & cudaStreamNonBlocking) == 0));
}

// It does not wait for the stream's operations.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  if (handle == nullptr || find_stream(handle) != handle)
    return set_last_error(cudaErrorInvalidResourceHandle);
  handle->is_destroyed = true;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  Stream* stream = nullptr;
  if (const cudaError_t status = open_stream(handle, &stream)) return status;
  if (stream->position.capture)
    return invalidate_capture(*stream->position.capture, cudaErrorStreamCaptureUnsupported);
  wait_for_stream(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  if (event == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  Stream* stream = nullptr;
  if (const cudaError_t status = open_stream(handle, &stream)) return status;
  if (is_capturing(event->position) || (stream->position.capture && event->is_recorded))
    return join_capture(*stream, event->position);
  stream->clock.merge(event->clock);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return store_result(event, new CUevent_st{.has_timing = (flags & cudaEventDisableTiming) == 0});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  if (event == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  Stream* stream = nullptr;
  if (const cudaError_t status = open_stream(handle, &stream)) return status;
  event->position = stream->position;
  event->is_recorded = !stream->position.capture;
  if (!event->is_recorded) return cudaSuccess;
  apply_implicit_order(*stream);
  event->clock = stream->clock;
  event->time = std::chrono::steady_clock::now();
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (event == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  if (is_capturing(event->position))
    return invalidate_capture(*event->position.capture, cudaErrorCapturedEvent);
  get_host_clock().merge(event->clock);
  return cudaSuccess;
}

// As in CUDA, cudaErrorNotReady is not stored for cudaGetLastError.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  for (const CUevent_st* const event : {start, end}) {
    if (event == nullptr || !event->is_recorded || !event->has_timing)
      return set_last_error(cudaErrorInvalidResourceHandle);
    if (!get_host_clock().includes(event->clock)) return cudaErrorNotReady;
  }
  return store_result(milliseconds,
                      std::chrono::duration<float, std::milli>(end->time - start->time).count());
}
