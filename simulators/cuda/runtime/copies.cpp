// Copies and fills. Which of them block the host follows "API synchronization behavior" in the CUDA runtime's
// documentation.
#include <cstring>
#include <string_view>

#include "simulators/cuda/runtime/capture.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/last_error.hpp"
#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"
#include "simulators/cuda/runtime/variables.hpp"

namespace plumbline_simulator {
namespace {

/// The call of an API function.
struct Call {
  const char* name;
  const void* return_address;
  bool is_asynchronous = false;
  cudaStream_t stream = nullptr;
};

/// An address outside all regions may be host memory, whose size is unknown.
bool is_valid_range(const void* address, size_t size) {
  const Region* const region = find_region(address);
  if (region == nullptr) return address != nullptr;
  return region->is_external() || region->contains_range(static_cast<const char*>(address), size);
}

bool is_valid_device_range(const void* address, size_t size) {
  const Region* const region = find_region(address);
  if (region == nullptr || region->kind == RegionKind::host_variable) return false;
  return (!region->has_host_copy() || region->variable.is_device_address_known) &&
         is_valid_range(address, size);
}

/// Sets `address` to the byte at `offset` in the symbol, if `size` bytes fit there.
cudaError_t resolve_symbol_range(const Symbol& symbol, size_t offset, size_t size, void** address) {
  size_t symbol_size = 0;
  if (const cudaError_t status = resolve_symbol(symbol, address, &symbol_size)) return status;
  if (offset > symbol_size || size > symbol_size - offset) return set_last_error(cudaErrorInvalidValue);
  return store_result(address, static_cast<char*>(*address) + offset);
}

bool is_pageable(const void* address) {
  const Region* const region = find_region(address);
  return region == nullptr || !is_stream_ordered(*region);
}

bool is_device_only(const void* address) {
  return !is_pageable(address) && !find_region(address)->is_host_accessible();
}

void record_read(const void* source, size_t size) {
  const char* const address = static_cast<const char*>(source);
  Region* const region = find_region(address);
  if (region == nullptr || !region->contains_range(address, size)) return;
  record_operation_access(*region, address - region->data, size, AccessKind::read);
}

void record_write(const void* destination, size_t size, bool changes_bytes) {
  const char* const address = static_cast<const char*>(destination);
  Region* const region = find_region(address);
  if (region == nullptr || !region->contains_range(address, size)) return;
  if (changes_bytes) {
    record_operation_access(*region, address - region->data, size, AccessKind::write);
  } else {
    record_redundant_write(*region, address - region->data, size);
  }
}

cudaError_t enqueue_call(const Call& call, bool blocks_host, const std::function<void()>& run) {
  if (const cudaError_t status =
          enqueue_work(call.stream, {call.name, get_instruction_offset(call.return_address), run}))
    return status;
  Stream& stream = *find_stream(call.stream);
  if (!stream.position.capture) {
    if (blocks_host) wait_for_stream(stream);
  } else if (!call.is_asynchronous) {
    return invalidate_capture(*stream.position.capture, cudaErrorStreamCaptureUnsupported);
  }
  return cudaSuccess;
}

cudaError_t enqueue_copy(const Call& call, void* destination, const void* source, size_t size,
                         cudaMemcpyKind kind) {
  const bool blocks_host =
      call.is_asynchronous ? is_pageable(destination) || kind == cudaMemcpyHostToHost
                           : !is_device_only(destination) || !is_device_only(source) || destination == source;
  return enqueue_call(call, blocks_host, [=] {
    const bool changes_bytes = is_race_detector_enabled && std::memcmp(destination, source, size) != 0;
    if (is_race_detector_enabled) {
      record_read(source, size);
      record_write(destination, size, changes_bytes);
    }
    track_variable_copy(destination, source, size, changes_bytes);
    std::memmove(destination, source, size);
  });
}

cudaError_t copy_memory(const Call& call, void* destination, const void* source, size_t size,
                        cudaMemcpyKind kind) {
  if (size == 0) return cudaSuccess;
  const bool is_device_destination = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool is_device_source = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (!(is_device_destination ? is_valid_device_range : is_valid_range)(destination, size) ||
      !(is_device_source ? is_valid_device_range : is_valid_range)(source, size)) {
    return set_last_error(cudaErrorInvalidValue);
  }
  return enqueue_copy(call, destination, source, size, kind);
}

cudaError_t copy_to_symbol(const Call& call, const Symbol& symbol, const void* source, size_t size,
                           size_t offset) {
  void* destination = nullptr;
  if (const cudaError_t status = resolve_symbol_range(symbol, offset, size, &destination)) return status;
  if (size == 0) return cudaSuccess;
  if (!is_valid_range(source, size)) return set_last_error(cudaErrorInvalidValue);
  return enqueue_copy(call, destination, source, size, cudaMemcpyDefault);
}

cudaError_t copy_from_symbol(const Call& call, void* destination, const Symbol& symbol, size_t size,
                             size_t offset) {
  void* source = nullptr;
  if (const cudaError_t status = resolve_symbol_range(symbol, offset, size, &source)) return status;
  if (size == 0) return cudaSuccess;
  if (!is_valid_range(destination, size)) return set_last_error(cudaErrorInvalidValue);
  return enqueue_copy(call, destination, source, size, cudaMemcpyDefault);
}

cudaError_t fill_memory(const Call& call, void* destination, int byte, size_t size) {
  if (size == 0) return cudaSuccess;
  if (!is_valid_device_range(destination, size)) return set_last_error(cudaErrorInvalidValue);
  return enqueue_call(call, !call.is_asynchronous && !is_device_only(destination), [=] {
    if (is_race_detector_enabled) {
      const std::string_view bytes(static_cast<const char*>(destination), size);
      record_write(destination, size,
                   bytes.find_first_not_of(static_cast<char>(byte)) != std::string_view::npos);
    }
    track_variable_copy(destination, nullptr, size, true);
    std::memset(destination, byte, size);
  });
}

}  // namespace
}  // namespace plumbline_simulator

using namespace plumbline_simulator;

cudaError_t cudaMemcpy(void* destination, const void* source, size_t size, cudaMemcpyKind kind) {
  return copy_memory({__func__, __builtin_return_address(0)}, destination, source, size, kind);
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_memory({__func__, __builtin_return_address(0), true, stream}, destination, source, size, kind);
}

cudaError_t cudaMemcpyToSymbol(Symbol symbol, const void* source, size_t size, size_t offset,
                               cudaMemcpyKind /*kind*/) {
  return copy_to_symbol({__func__, __builtin_return_address(0)}, symbol, source, size, offset);
}

cudaError_t cudaMemcpyToSymbolAsync(Symbol symbol, const void* source, size_t size, size_t offset,
                                    cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return copy_to_symbol({__func__, __builtin_return_address(0), true, stream}, symbol, source, size, offset);
}

cudaError_t cudaMemcpyFromSymbol(void* destination, Symbol symbol, size_t size, size_t offset,
                                 cudaMemcpyKind /*kind*/) {
  return copy_from_symbol({__func__, __builtin_return_address(0)}, destination, symbol, size, offset);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* destination, Symbol symbol, size_t size, size_t offset,
                                      cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return copy_from_symbol({__func__, __builtin_return_address(0), true, stream}, destination, symbol, size,
                          offset);
}

cudaError_t cudaMemset(void* destination, int byte, size_t size) {
  return fill_memory({__func__, __builtin_return_address(0)}, destination, byte, size);
}

cudaError_t cudaMemsetAsync(void* destination, int byte, size_t size, cudaStream_t stream) {
  return fill_memory({__func__, __builtin_return_address(0), true, stream}, destination, byte, size);
}

// To the race detector, freeing memory is a write of all its bytes.
cudaError_t cudaFreeAsync(void* address, cudaStream_t handle) {
  if (address == nullptr) return cudaSuccess;
  const Stream* const stream = find_stream(handle);
  if (stream != nullptr && stream->position.capture)
    raise_fault(FaultKind::unsupported_feature, "graphs that allocate and free memory");
  const cudaError_t status = enqueue_call({__func__, __builtin_return_address(0), true, handle}, false, [=] {
    const Region* const region = find_region(address);
    if (is_race_detector_enabled && region != nullptr) record_write(address, region->size, true);
  });
  return status != cudaSuccess || free_region(address) ? status : set_last_error(cudaErrorInvalidValue);
}
