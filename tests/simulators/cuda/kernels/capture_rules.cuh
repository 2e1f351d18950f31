// Rules for stream capture and graphs.
#pragma once

#include "stream_rules.cuh"

namespace {

/// Ends the capture, launches its graph twice and returns the first error.
int launch_captured_graph(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  if (const cudaError_t status = cudaStreamEndCapture(stream, &graph)) return status;
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  return cudaStreamSynchronize(stream);
}

int order_graph_branches(int* words, bool is_faulty) {
  const StreamResources resources;
  cudaStreamBeginCapture(resources.first, cudaStreamCaptureModeGlobal);
  resources.order_streams(resources.first, resources.second);
  store_value<<<1, 1, 0, resources.first>>>(words, 1);
  if (!is_faulty) resources.order_streams(resources.first, resources.second);
  add_value<<<1, 1, 0, resources.second>>>(resources.pinned, words);
  resources.order_streams(resources.second, resources.first);
  const int status = launch_captured_graph(resources.first);
  return status != 0 ? status : resources.pinned[0] - 2;
}

int join_captured_stream(int* words, bool is_faulty) {
  const StreamResources resources;
  cudaStreamBeginCapture(resources.first, cudaStreamCaptureModeGlobal);
  resources.order_streams(resources.first, resources.second);
  store_value<<<1, 1, 0, resources.second>>>(words, 1);
  if (!is_faulty) resources.order_streams(resources.second, resources.first);
  return launch_captured_graph(resources.first);
}

int allocate_during_capture(int* /*words*/, bool is_faulty) {
  const StreamResources resources;
  cudaStreamBeginCapture(resources.first,
                         is_faulty ? cudaStreamCaptureModeGlobal : cudaStreamCaptureModeRelaxed);
  int* word = nullptr;
  cudaMalloc(&word, sizeof(int));
  const int status = launch_captured_graph(resources.first);
  cudaFree(word);
  return status;
}

int use_default_stream_during_capture(int* words, bool is_faulty) {
  const StreamResources resources(is_faulty ? cudaStreamDefault : cudaStreamNonBlocking);
  cudaStreamBeginCapture(resources.first, cudaStreamCaptureModeGlobal);
  store_value<<<1, 1>>>(words, 1);
  const int launch_status = cudaGetLastError();
  const int capture_status = launch_captured_graph(resources.first);
  return launch_status != 0 ? launch_status : capture_status;
}

int wait_for_captured_event(int* /*words*/, bool is_faulty) {
  const StreamResources resources;
  cudaStreamBeginCapture(resources.first, cudaStreamCaptureModeRelaxed);
  cudaEventRecord(resources.event, is_faulty ? resources.first : resources.second);
  const int wait_status = cudaEventSynchronize(resources.event);
  const int capture_status = launch_captured_graph(resources.first);
  return wait_status != 0 ? wait_status : capture_status;
}

}  // namespace
