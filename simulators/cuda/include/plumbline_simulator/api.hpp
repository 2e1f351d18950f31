// The common functions of the CUDA runtime API. All work runs when it is enqueued, and the race
// detector reports the accesses whose order CUDA does not guarantee.
#pragma once

#include <type_traits>

#include "api_types.hpp"
#include "vectors.hpp"

namespace plumbline_simulator {

constexpr int blocks_per_multiprocessor = 2;

/// Implements performance hints, which have no effect in the simulator.
constexpr cudaError_t return_success() { return cudaSuccess; }

template <class T>
cudaError_t store_result(T* result, std::type_identity_t<T> value) {
  *result = value;
  return cudaSuccess;
}

cudaError_t allocate_device_memory(void** result, size_t size);
cudaError_t allocate_stream_ordered_memory(void** result, size_t size);
cudaError_t allocate_pinned_memory(void** result, size_t size);
cudaError_t set_function_attribute(const void* kernel, cudaFuncAttribute attribute, int value);

/// A __device__, __constant__ or __managed__ variable. As in CUDA, an argument of type `const void*` is the
/// variable's address, and an argument of any other type is the variable itself.
struct Symbol {
  Symbol(const void* variable_address) : address(variable_address) {}
  template <class T>
  Symbol(const T& variable)
      : address(const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(variable)))),
        size(sizeof(T)) {}

  const void* address;
  size_t size = ~size_t{0};  ///< Used only for a variable that is not registered.
};

cudaError_t resolve_symbol(const Symbol& symbol, void** address, size_t* size);
cudaError_t get_symbol_address(void** address, const Symbol& symbol);

bool use_per_thread_default_stream();
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
inline const bool is_default_stream_per_thread = use_per_thread_default_stream();
#endif

}  // namespace plumbline_simulator

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
inline cudaError_t cudaGetDevice(int* device) { return plumbline_simulator::store_result(device, 0); }
inline cudaError_t cudaGetDeviceCount(int* count) { return plumbline_simulator::store_result(count, 1); }
inline cudaError_t cudaDriverGetVersion(int* version) {
  return plumbline_simulator::store_result(version, 12000);
}
inline cudaError_t cudaRuntimeGetVersion(int* version) { return cudaDriverGetVersion(version); }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  return plumbline_simulator::store_result(properties, {});
}
inline cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return plumbline_simulator::store_result(available, *total = cudaDeviceProp{}.totalGlobalMem);
}

cudaError_t cudaDeviceSynchronize();
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaDeviceReset() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaSetDeviceFlags(unsigned) { return plumbline_simulator::return_success(); }
inline cudaError_t cudaDeviceSetLimit(cudaLimit, size_t) { return plumbline_simulator::return_success(); }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return plumbline_simulator::return_success(); }

template <class T>
cudaError_t cudaMalloc(T** result, size_t size) {
  return plumbline_simulator::allocate_device_memory((void**)result, size);
}
template <class T>
cudaError_t cudaMallocAsync(T** result, size_t size, cudaStream_t) {
  return plumbline_simulator::allocate_stream_ordered_memory((void**)result, size);
}
template <class T>
cudaError_t cudaMallocManaged(T** result, size_t size, unsigned /*flags*/ = cudaMemAttachGlobal) {
  return plumbline_simulator::allocate_pinned_memory((void**)result, size);
}
template <class T>
cudaError_t cudaMallocHost(T** result, size_t size, unsigned /*flags*/ = 0) {
  return cudaMallocManaged(result, size);
}
template <class T>
cudaError_t cudaHostAlloc(T** result, size_t size, unsigned /*flags*/) {
  return cudaMallocManaged(result, size);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T** result, void* host, unsigned /*flags*/) {
  return plumbline_simulator::store_result(result, static_cast<T*>(host));
}
cudaError_t cudaHostRegister(void* host, size_t size, unsigned flags);
cudaError_t cudaFree(void* address);
inline cudaError_t cudaHostUnregister(void* host) { return cudaFree(host); }
inline cudaError_t cudaFreeHost(void* address) { return cudaFree(address); }
cudaError_t cudaFreeAsync(void* address, cudaStream_t handle);
template <class... Arguments>
cudaError_t cudaMemPrefetchAsync(const void*, size_t, Arguments...) {
  return plumbline_simulator::return_success();
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemsetAsync(void* destination, int byte, size_t size, cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy(void* destination, const void* source, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemset(void* destination, int byte, size_t size);

cudaError_t cudaMemcpyToSymbolAsync(plumbline_simulator::Symbol symbol, const void* source, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyFromSymbolAsync(void* destination, plumbline_simulator::Symbol symbol, size_t size,
                                      size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyToSymbol(plumbline_simulator::Symbol symbol, const void* source, size_t size,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice);
cudaError_t cudaMemcpyFromSymbol(void* destination, plumbline_simulator::Symbol symbol, size_t size,
                                 size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
inline cudaError_t cudaGetSymbolAddress(void** address, plumbline_simulator::Symbol symbol) {
  return plumbline_simulator::get_symbol_address(address, symbol);
}
inline cudaError_t cudaGetSymbolSize(size_t* size, plumbline_simulator::Symbol symbol) {
  void* address = nullptr;
  return plumbline_simulator::resolve_symbol(symbol, &address, size);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamDestroy(cudaStream_t handle);
cudaError_t cudaStreamSynchronize(cudaStream_t handle);
cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags = 0);

// A query always reports completion, so it is equivalent to waiting.
inline cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle = nullptr);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event);
inline cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags = 0);
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, cudaGraphNode_t*,
                                        char*, size_t) {
  return cudaGraphInstantiate(executable, graph);
}
#define cudaGraphInstantiateWithFlags cudaGraphInstantiate
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

template <class Function>
cudaError_t cudaFuncSetAttribute(Function* kernel, cudaFuncAttribute attribute, int value) {
  return plumbline_simulator::set_function_attribute((const void*)kernel, attribute, value);
}
template <class Function>
cudaError_t cudaFuncSetCacheConfig(Function*, cudaFuncCache) {
  return plumbline_simulator::return_success();
}
template <class Function>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Function*) {
  return plumbline_simulator::store_result(attributes, {});
}
template <class Function>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* block_count, Function, int /*block_size*/,
                                                          size_t /*shared_bytes*/) {
  return plumbline_simulator::store_result(block_count, plumbline_simulator::blocks_per_multiprocessor);
}
template <class Function>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* block_count, int* block_size, Function,
                                               size_t /*shared_bytes*/ = 0, int max_block_size = 0) {
  *block_count = plumbline_simulator::blocks_per_multiprocessor * cudaDeviceProp{}.multiProcessorCount;
  return plumbline_simulator::store_result(block_size,
                                           max_block_size > 0 && max_block_size < 256 ? max_block_size : 256);
}
