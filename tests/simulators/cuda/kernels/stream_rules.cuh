// Rules for the order of streams and the host.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <initializer_list>

namespace {

__global__ void store_value(int* word, int value) { *word = value; }
__global__ void add_value(int* sum, const int* value) { atomicAdd(sum, *value); }

/// Two streams, an event and two zeroed words of pinned memory.
struct StreamResources {
  explicit StreamResources(unsigned stream_flags = cudaStreamNonBlocking) {
    cudaStreamCreateWithFlags(&first, stream_flags);
    cudaStreamCreateWithFlags(&second, stream_flags);
    cudaEventCreate(&event);
    cudaMallocHost(&pinned, 2 * sizeof(int));
    pinned[0] = pinned[1] = 0;
  }
  ~StreamResources() {
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaEventDestroy(event);
    cudaFreeHost(pinned);
  }
  StreamResources(const StreamResources&) = delete;
  StreamResources& operator=(const StreamResources&) = delete;

  void order_streams(cudaStream_t earlier, cudaStream_t later) const {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
  }

  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
  int* pinned = nullptr;
};

int wait_for_event(int* words, bool is_faulty) {
  const StreamResources resources(cudaStreamDefault);
  store_value<<<1, 1, 0, resources.first>>>(words, 1);
  if (!is_faulty) resources.order_streams(resources.first, resources.second);
  add_value<<<1, 1, 0, resources.second>>>(words + 1, words);
  return 0;
}

int record_event_after_work(int* words, bool is_faulty) {
  const StreamResources resources;
  cudaEventRecord(resources.event, resources.first);
  store_value<<<1, 1, 0, resources.first>>>(words, 1);
  if (!is_faulty) cudaEventRecord(resources.event, resources.first);
  cudaEventSynchronize(resources.event);
  add_value<<<1, 1, 0, resources.second>>>(words + 1, words);
  return 0;
}

// cudaMemset does not block the host, and only blocking streams wait for the default stream.
int order_default_stream(int* words, bool is_faulty) {
  const StreamResources resources(is_faulty ? cudaStreamNonBlocking : cudaStreamDefault);
  cudaMemset(words, 1, sizeof(int));
  add_value<<<1, 1, 0, resources.first>>>(words + 1, words);
  int sum = 0;
  return cudaMemcpy(&sum, words + 1, sizeof sum, cudaMemcpyDeviceToHost);
}

// Concurrent streams may write different words or the same value, read the same word, and share a counter.
int partition_buffer(int* words, bool is_faulty) {
  const StreamResources resources;
  store_value<<<1, 1, 0, resources.first>>>(words + 1, 1);
  store_value<<<1, 1, 0, resources.second>>>(words + (is_faulty ? 1 : 2), 2);
  for (cudaStream_t stream : {resources.first, resources.second}) {
    store_value<<<1, 1, 0, stream>>>(words + 3, 3);
    add_value<<<1, 1, 0, stream>>>(words + 4, words + 5);
  }
  return 0;
}

int reuse_staging_buffer(int* words, bool is_faulty) {
  const StreamResources resources;
  for (int index = 0; index < 2; ++index) {
    int* const staged_word = resources.pinned + (is_faulty ? 0 : index);
    *staged_word = 1 + index;
    cudaMemcpyAsync(words + index, staged_word, sizeof(int), cudaMemcpyHostToDevice, resources.first);
  }
  return 0;
}

int read_managed_memory(int* /*words*/, bool is_faulty) {
  int* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  store_value<<<1, 1>>>(managed, 1);
  if (!is_faulty) cudaDeviceSynchronize();
  const int value = *managed;
  cudaFree(managed);
  return value - 1;
}

// An asynchronous copy to pageable memory blocks the host.
int copy_pinned_result(int* words, bool is_faulty) {
  const StreamResources resources;
  int value = 0;
  store_value<<<1, 1, 0, resources.first>>>(words, 1);
  cudaMemcpyAsync(resources.pinned, words, sizeof(int), cudaMemcpyDeviceToHost, resources.first);
  cudaMemcpyAsync(&value, words + 1, sizeof(int), cudaMemcpyDeviceToHost,
                  is_faulty ? resources.second : resources.first);
  std::memcpy(&value, resources.pinned, sizeof value);
  return value - 1;
}

__global__ void publish_value(int* value, volatile int* flag) {
  *value = 1;
  __threadfence_system();
  *flag = 1;
}

int poll_mapped_flag(int* /*words*/, bool is_faulty) {
  const StreamResources resources;
  volatile int* const flag = resources.pinned + 1;
  publish_value<<<1, 1, 0, resources.first>>>(resources.pinned, flag);
  while (!is_faulty && *flag == 0) {
  }
  return resources.pinned[0] - 1;
}

int free_in_stream_order(int* /*words*/, bool is_faulty) {
  const StreamResources resources;
  int* word = nullptr;
  cudaMallocAsync(&word, sizeof(int), resources.first);
  store_value<<<1, 1, 0, resources.first>>>(word, 1);
  return cudaFreeAsync(word, is_faulty ? resources.second : resources.first);
}

int measure_elapsed_time(int* words, bool is_faulty) {
  const StreamResources resources;
  store_value<<<1, 1, 0, resources.first>>>(words, 1);
  cudaEventRecord(resources.event, resources.first);
  if (!is_faulty) cudaStreamSynchronize(resources.first);
  float milliseconds = 0;
  return cudaEventElapsedTime(&milliseconds, resources.event, resources.event);
}

}  // namespace
