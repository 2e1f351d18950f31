#include "simulators/cuda/runtime/capture.hpp"

#include <algorithm>

#include "simulators/cuda/include/plumbline_simulator/api.hpp"
#include "simulators/cuda/runtime/last_error.hpp"

struct CUgraph_st {
  struct Node {
    plumbline_simulator::Work work;
    std::size_t branch_index = 0;           ///< The nodes that one stream captured form a branch.
    std::vector<std::size_t> dependencies;  ///< The indices of earlier nodes.
  };

  std::vector<Node> nodes;
  std::size_t branch_count = 0;
};

struct CUgraphExec_st {
  CUgraph_st graph;
  std::vector<CUstream_st*> branch_streams;
};

namespace plumbline_simulator {

struct Capture {
  CUgraph_st graph;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::vector<Stream*> streams;  ///< By branch index; the first began the capture. Empty once it has ended.
  bool is_invalidated = false;
};

namespace {

std::vector<Capture*>& get_active_captures() {
  static auto* const captures = new std::vector<Capture*>;
  return *captures;
}

template <class Predicate>
cudaError_t invalidate_captures_if(Predicate is_affected, cudaError_t error) {
  cudaError_t status = cudaSuccess;
  for (Capture* const capture : get_active_captures()) {
    if (is_affected(*capture)) status = invalidate_capture(*capture, error);
  }
  return status;
}

/// Whether every node precedes the position of the stream that began the capture.
bool are_all_branches_joined(const Capture& capture) {
  std::vector<char> is_joined(capture.graph.nodes.size());
  for (const std::size_t index : capture.streams.front()->position.dependencies) is_joined[index] = 1;
  for (std::size_t index = is_joined.size(); index-- > 0;) {
    if (is_joined[index] == 0) return false;
    for (const std::size_t dependency : capture.graph.nodes[index].dependencies) is_joined[dependency] = 1;
  }
  return true;
}

/// A launch follows the stream's earlier work and the previous launch of the same graph.
void run_graph(const CUgraphExec_st& executable, Stream& stream) {
  const auto join_branches = [&] {
    for (const Stream* const branch : executable.branch_streams) stream.clock.merge(branch->clock);
  };
  apply_implicit_order(stream);
  join_branches();
  std::vector<StreamClock> node_clocks;
  for (const CUgraph_st::Node& node : executable.graph.nodes) {
    Stream& branch = *executable.branch_streams[node.branch_index];
    branch.clock.merge(stream.clock);
    for (const std::size_t dependency : node.dependencies) branch.clock.merge(node_clocks[dependency]);
    run_operation(branch, node.work);
    node_clocks.push_back(branch.clock);
  }
  join_branches();
}

}  // namespace

bool is_capturing(const CapturePosition& position) {
  return position.capture && !position.capture->streams.empty();
}

cudaError_t invalidate_capture(Capture& capture, cudaError_t error) {
  capture.is_invalidated = true;
  return set_last_error(error);
}

cudaError_t check_device_synchronization() {
  return invalidate_captures_if([](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported);
}

cudaError_t check_unsafe_call() {
  return invalidate_captures_if(
      [](const Capture& capture) { return capture.mode != cudaStreamCaptureModeRelaxed; },
      cudaErrorStreamCaptureUnsupported);
}

cudaError_t open_stream(cudaStream_t handle, Stream** stream) {
  *stream = find_stream(handle);
  if (*stream == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  if (is_legacy_stream(**stream)) {
    return invalidate_captures_if(
        [](const Capture& capture) { return std::ranges::any_of(capture.streams, &Stream::is_blocking); },
        cudaErrorStreamCaptureImplicit);
  }
  const std::shared_ptr<Capture>& capture = (*stream)->position.capture;
  return capture && capture->is_invalidated ? set_last_error(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

cudaError_t enqueue_work(cudaStream_t handle, const Work& work) {
  Stream* stream = nullptr;
  if (const cudaError_t status = open_stream(handle, &stream)) return status;
  auto& [capture, dependencies] = stream->position;
  if (!capture) {
    run_operation(*stream, work);
    return cudaSuccess;
  }
  const std::size_t branch_index = std::ranges::find(capture->streams, stream) - capture->streams.begin();
  capture->graph.nodes.push_back({work, branch_index, dependencies});
  dependencies = {capture->graph.nodes.size() - 1};
  return cudaSuccess;
}

cudaError_t join_capture(Stream& stream, const CapturePosition& event_position) {
  auto& [capture, dependencies] = stream.position;
  if (!is_capturing(event_position)) return invalidate_capture(*capture, cudaErrorStreamCaptureIsolation);
  if (is_legacy_stream(stream))
    return invalidate_capture(*event_position.capture, cudaErrorStreamCaptureImplicit);
  if (!capture) {
    capture = event_position.capture;
    capture->streams.push_back(&stream);
  }
  if (capture != event_position.capture) return invalidate_capture(*capture, cudaErrorStreamCaptureMerge);
  dependencies.insert(dependencies.end(), event_position.dependencies.begin(),
                      event_position.dependencies.end());
  return cudaSuccess;
}

}  // namespace plumbline_simulator

using namespace plumbline_simulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  Stream* const stream = find_stream(handle);
  if (stream == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  if (is_legacy_stream(*stream)) return set_last_error(cudaErrorStreamCaptureUnsupported);
  if (stream->position.capture) return set_last_error(cudaErrorIllegalState);
  stream->position.capture = std::make_shared<Capture>(Capture{.mode = mode, .streams = {stream}});
  get_active_captures().push_back(stream->position.capture.get());
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  *graph = nullptr;
  Stream* const stream = find_stream(handle);
  if (stream == nullptr) return set_last_error(cudaErrorInvalidResourceHandle);
  const std::shared_ptr<Capture> capture = stream->position.capture;
  if (!capture) return set_last_error(cudaErrorIllegalState);
  if (stream != capture->streams.front())
    return invalidate_capture(*capture, cudaErrorStreamCaptureUnmatched);
  const bool is_joined = are_all_branches_joined(*capture);
  capture->graph.branch_count = capture->streams.size();
  for (Stream* const member : capture->streams) member->position = {};
  capture->streams.clear();
  std::erase(get_active_captures(), capture.get());
  if (capture->is_invalidated) return set_last_error(cudaErrorStreamCaptureInvalidated);
  if (!is_joined) return set_last_error(cudaErrorStreamCaptureUnjoined);
  return store_result(graph, new CUgraph_st(std::move(capture->graph)));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  *executable = nullptr;
  if (graph == nullptr) return set_last_error(cudaErrorInvalidValue);
  std::vector<Stream*> branch_streams(graph->branch_count);
  for (Stream*& branch : branch_streams) branch = &create_stream(false);
  return store_result(executable, new CUgraphExec_st{*graph, branch_streams});
}

// A graph that is launched into a capture is appended to the stream's branch, node by node.
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  if (executable == nullptr) return set_last_error(cudaErrorInvalidValue);
  Stream* stream = nullptr;
  if (const cudaError_t status = open_stream(handle, &stream)) return status;
  if (stream->position.capture) {
    for (const CUgraph_st::Node& node : executable->graph.nodes) enqueue_work(handle, node.work);
  } else {
    run_graph(*executable, *stream);
  }
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  if (executable == nullptr) return cudaSuccess;
  for (Stream* const branch : executable->branch_streams) branch->is_destroyed = true;
  delete executable;
  return cudaSuccess;
}
