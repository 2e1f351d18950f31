#pragma once

#include "simulators/cuda/runtime/stream_order.hpp"

// Stream capture, and the calls that CUDA prohibits during it. Each function that returns an error has stored
// it for cudaGetLastError.
namespace plumbline_simulator {

/// Sets `stream` to the stream of `handle`, if it is valid and may receive work. An invalid use invalidates
/// the captures that it affects.
cudaError_t open_stream(cudaStream_t handle, Stream** stream);

/// Runs the work, or adds it to the graph that the stream captures.
cudaError_t enqueue_work(cudaStream_t handle, const Work& work);

/// Implements cudaStreamWaitEvent for an event that was recorded at `event_position`.
cudaError_t join_capture(Stream& stream, const CapturePosition& event_position);

/// Whether the position belongs to a capture that has not ended.
bool is_capturing(const CapturePosition& position);

/// Makes cudaStreamEndCapture fail, and returns `error`.
cudaError_t invalidate_capture(Capture& capture, cudaError_t error);

/// For calls that wait for the whole device, which is an error during any capture.
cudaError_t check_device_synchronization();

/// For calls that allocate or free memory, which is an error during a capture whose mode is not relaxed.
cudaError_t check_unsafe_call();

}  // namespace plumbline_simulator
