// Host-side utilities of the bundled CUDA plugins: error checking, device buffers and a timer.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>

namespace plumbline::cuda {

/// Throws std::runtime_error, with `operation` in the message, unless `status` is cudaSuccess.
inline void check_status(cudaError_t status, const char* operation) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string(operation) + ": " + cudaGetErrorString(status));
}

/// Call after a launch. Errors during the kernel's execution are reported by the next synchronizing call.
inline void check_launch(const char* kernel_name) { check_status(cudaGetLastError(), kernel_name); }

/// Throws std::invalid_argument unless 1 <= body_count <= max_body_count.
inline void validate_body_count(std::uint64_t body_count, std::uint64_t max_body_count) {
  if (body_count >= 1 && body_count <= max_body_count) return;
  throw std::invalid_argument("problem.n = " + std::to_string(body_count) + "; expected a value from 1 to " +
                              std::to_string(max_body_count));
}

inline int get_device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_status(cudaGetDevice(&device), "cudaGetDevice");
  check_status(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
  return value;
}

template <class Integer>
__host__ __device__ constexpr Integer divide_rounding_up(Integer dividend, Integer divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// Owns device memory. The capacity never shrinks, so repeated calls of the same size do not allocate.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  // The status is ignored because at process exit the runtime may already have been unloaded.
  ~DeviceBuffer() { static_cast<void>(cudaFree(data_)); }

  /// Ensures a capacity of `count` elements and returns the device pointer. The contents become undefined.
  T* reserve(std::size_t count) {
    if (count <= capacity_) return data_;
    T* const old_data = data_;
    data_ = nullptr;
    capacity_ = 0;
    check_status(cudaFree(old_data), "cudaFree");
    check_status(cudaMalloc(&data_, count * sizeof(T)), "cudaMalloc");
    capacity_ = count;
    return data_;
  }

  T* upload(const T* values, std::size_t count) {
    check_status(cudaMemcpy(reserve(count), values, count * sizeof(T), cudaMemcpyHostToDevice),
                 "cudaMemcpy to the device");
    return data_;
  }

  void download(T* values, std::size_t count) const {
    check_status(cudaMemcpy(values, data_, count * sizeof(T), cudaMemcpyDeviceToHost),
                 "cudaMemcpy from the device");
  }

  T* data() const { return data_; }

 private:
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

class Event {
 public:
  Event() { check_status(cudaEventCreate(&event_), "cudaEventCreate"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { static_cast<void>(cudaEventDestroy(event_)); }

  void record_timestamp() { check_status(cudaEventRecord(event_), "cudaEventRecord"); }

  /// Blocks until this event has completed, and returns the time from `start` to it.
  double get_elapsed_seconds(const Event& start) const {
    float milliseconds = 0;
    check_status(cudaEventSynchronize(event_), "cudaEventSynchronize");
    check_status(cudaEventElapsedTime(&milliseconds, start.event_, event_), "cudaEventElapsedTime");
    return milliseconds * 1e-3;
  }

 private:
  cudaEvent_t event_{};
};

class DeviceTimer {
 public:
  /// Calls `launch_kernels`, blocks until the kernels have completed, and returns the elapsed device time.
  template <class Function>
  double measure_seconds(Function&& launch_kernels) {
    start_.record_timestamp();
    launch_kernels();
    stop_.record_timestamp();
    return stop_.get_elapsed_seconds(start_);
  }

 private:
  Event start_;
  Event stop_;
};

/// The message that plumbline_last_error returns.
inline std::string& get_last_error_message() {
  static std::string message;
  return message;
}

/// Runs `function` for a C entry point. Returns 0 on success; on an exception, stores its message in
/// get_last_error_message() and returns 1.
template <class Function>
int run_entry_point(Function&& function) {
  try {
    function();
    return 0;
  } catch (const std::exception& error) {
    get_last_error_message() = error.what();
    return 1;
  }
}

}  // namespace plumbline::cuda
