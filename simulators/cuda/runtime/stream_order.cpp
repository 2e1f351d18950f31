#include "simulators/cuda/runtime/stream_order.hpp"

#include <algorithm>
#include <deque>

#include "simulators/cuda/include/plumbline_simulator/api.hpp"

namespace plumbline_simulator {
namespace {

constexpr std::size_t legacy_stream_index = 0;
constexpr std::size_t per_thread_stream_index = 1;

std::size_t default_stream_index = legacy_stream_index;

std::deque<Stream>& get_streams() {
  static auto* const streams =
      new std::deque<Stream>{{.index = legacy_stream_index}, {.index = per_thread_stream_index}};
  return *streams;
}

}  // namespace

std::shared_ptr<Operation>* running_operation = nullptr;

void StreamClock::increment_count(std::size_t stream_index) {
  counts_.resize(std::max(counts_.size(), stream_index + 1));
  ++counts_[stream_index];
}

void StreamClock::merge(const StreamClock& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t index = 0; index < other.counts_.size(); ++index)
    counts_[index] = std::max(counts_[index], other.counts_[index]);
}

bool StreamClock::includes(const StreamClock& other) const {
  for (std::size_t index = 0; index < other.counts_.size(); ++index) {
    if (other.counts_[index] > get_count(index)) return false;
  }
  return true;
}

bool use_per_thread_default_stream() {
  default_stream_index = per_thread_stream_index;
  return true;
}

Stream& create_stream(bool is_blocking) {
  std::deque<Stream>& streams = get_streams();
  const auto unused = std::ranges::find_if(streams, [](const Stream& stream) {
    return stream.is_destroyed && !stream.position.capture && get_host_clock().includes(stream.clock);
  });
  Stream& stream = unused != streams.end() ? *unused : streams.emplace_back(Stream{.index = streams.size()});
  stream.is_blocking = is_blocking;
  stream.is_destroyed = false;
  return stream;
}

Stream* find_stream(cudaStream_t handle) {
  if (handle == nullptr) return &get_streams()[default_stream_index];
  if (handle == cudaStreamLegacy) return &get_streams()[legacy_stream_index];
  if (handle == cudaStreamPerThread) return &get_streams()[per_thread_stream_index];
  return handle->is_destroyed ? nullptr : handle;
}

bool is_legacy_stream(const Stream& stream) { return stream.index == legacy_stream_index; }

void apply_implicit_order(Stream& stream) {
  stream.clock.merge(get_host_clock());
  if (is_legacy_stream(stream)) {
    for (const Stream& other : get_streams()) {
      if (other.is_blocking) stream.clock.merge(other.clock);
    }
  } else if (stream.is_blocking) {
    stream.clock.merge(get_streams()[legacy_stream_index].clock);
  }
}

void run_operation(Stream& stream, const Work& work) {
  apply_implicit_order(stream);
  stream.clock.increment_count(stream.index);
  auto operation =
      std::make_shared<Operation>(work.name, work.instruction_offset, stream.index, stream.clock);
  running_operation = &operation;
  try {
    work.run();
  } catch (...) {
    running_operation = nullptr;
    throw;
  }
  running_operation = nullptr;
  // A kernel may have synchronized with another stream through a flag in memory.
  stream.clock = operation->clock;
}

StreamClock& get_host_clock() {
  static auto* const clock = new StreamClock;
  return *clock;
}

void wait_for_stream(Stream& stream) {
  apply_implicit_order(stream);
  get_host_clock().merge(stream.clock);
}

void wait_for_all_streams() {
  for (const Stream& stream : get_streams()) get_host_clock().merge(stream.clock);
}

}  // namespace plumbline_simulator
