#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "simulators/cuda/include/plumbline_simulator/api_types.hpp"

// The happens-before relation among stream operations and the host. Every operation runs when it is enqueued;
// vector clocks record which operations CUDA guarantees to have completed by then.
namespace plumbline_simulator {

/// For each stream, by index, the number of its operations that have completed.
class StreamClock {
 public:
  std::uint64_t get_count(std::size_t stream_index) const {
    return stream_index < counts_.size() ? counts_[stream_index] : 0;
  }
  void increment_count(std::size_t stream_index);
  void merge(const StreamClock& other);
  bool includes(const StreamClock& other) const;

 private:
  std::vector<std::uint64_t> counts_;
};

/// A launch, copy or fill that has not run yet.
struct Work {
  const char* name = "";                 ///< Of the kernel or of the API function.
  std::uint32_t instruction_offset = 0;  ///< Of the call that enqueued it.
  std::function<void()> run;
};

/// One execution of a Work.
struct Operation {
  const char* name = "";
  std::uint32_t instruction_offset = 0;
  std::size_t stream_index = 0;
  StreamClock clock;  ///< Includes this operation.

  bool happens_before(const StreamClock& later) const {
    return clock.get_count(stream_index) <= later.get_count(stream_index);
  }
};

struct Capture;

/// A position in a graph that is being captured.
struct CapturePosition {
  std::shared_ptr<Capture> capture;       ///< Null outside a capture.
  std::vector<std::size_t> dependencies;  ///< The indices of the nodes that precede the position.
};

}  // namespace plumbline_simulator

struct CUstream_st {
  std::size_t index = 0;
  bool is_blocking = true;  ///< It synchronizes with the legacy default stream.
  bool is_destroyed = false;
  plumbline_simulator::StreamClock clock;
  plumbline_simulator::CapturePosition position;
};

namespace plumbline_simulator {

using Stream = CUstream_st;

/// Streams are never deallocated. A destroyed stream is reused once the host has waited for its operations.
Stream& create_stream(bool is_blocking);

/// Resolves the handles of the default streams. Returns null if the stream has been destroyed.
Stream* find_stream(cudaStream_t handle);

bool is_legacy_stream(const Stream& stream);

/// Orders the stream after all that the host has waited for, and applies the implicit synchronization between
/// the legacy default stream and the blocking streams.
void apply_implicit_order(Stream& stream);

/// Runs `work` as the stream's next operation.
void run_operation(Stream& stream, const Work& work);

/// The operation that is running; null in host code.
extern std::shared_ptr<Operation>* running_operation;

/// The operations for which the host has waited.
StreamClock& get_host_clock();

void wait_for_stream(Stream& stream);
void wait_for_all_streams();

}  // namespace plumbline_simulator
