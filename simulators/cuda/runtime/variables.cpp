#include "simulators/cuda/runtime/variables.hpp"

#include <algorithm>
#include <cstring>

#include "simulators/cuda/runtime/access_messages.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/last_error.hpp"
#include "simulators/cuda/runtime/scheduler.hpp"

namespace plumbline_simulator {
namespace {

/// A larger copy is searched for the addresses of variables only up to this size.
constexpr std::size_t max_searched_bytes = 4096;

Region* find_device_variable(const void* address) {
  Region* const region = find_region(address);
  return region != nullptr && region->has_host_copy() ? region : nullptr;
}

template <class Visitor>
void for_each_referenced_variable(const void* data, std::size_t size, Visitor visit_variable) {
  for (std::size_t offset = 0; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
    const void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), static_cast<const char*>(data) + offset, sizeof pointer);
    if (!is_library_address(pointer)) continue;
    if (Region* const region = find_device_variable(pointer)) visit_variable(region->variable);
  }
}

std::string format_host_write(const Region& region) {
  return "host code wrote it at " + format_instruction(region.variable.host_write_offset) +
         ", which changes only the host's copy; use cudaMemcpyToSymbol";
}

[[noreturn]] void report_kernel_access(const Region& region, const AccessRecord& access,
                                       const std::string& reason) {
  raise_fault(FaultKind::out_of_bounds, std::string("invalid access in ") + current_block.kernel_name + ": " +
                                            format_kernel_access(access, format_region(region)) + ", but " +
                                            reason);
}

}  // namespace

void check_host_variable_access(Region& region, const AccessRecord& access) {
  if (!is_read(access.kind)) {
    region.variable.host_write_offset = access.instruction_offset;
    region.variable.is_host_copy_stale = false;
  } else if (region.variable.is_host_copy_stale && !region.variable.allows_host_reads) {
    record_fault(FaultKind::out_of_bounds,
                 format_host_access(access, format_region(region)) +
                     ", but only the device's copy has its value; use cudaMemcpyFromSymbol");
  }
}

void check_kernel_variable_access(Region& region, const AccessRecord& access) {
  if (region.kind == RegionKind::host_variable) {
    report_kernel_access(region, access, "it is not __device__, __constant__ or __managed__");
  }
  if (!region.has_host_copy()) return;
  VariableState& state = region.variable;
  if (state.is_host_address_argument) {
    report_kernel_access(region, access,
                         "host code passed the address of the host's copy; use cudaGetSymbolAddress");
  }
  if (is_read(access.kind)) {
    if (state.host_write_offset != 0) report_kernel_access(region, access, format_host_write(region));
    return;
  }
  if (region.kind == RegionKind::constant_variable)
    report_kernel_access(region, access, "a kernel can only read it");
  if (access.kind == AccessKind::atomic_accumulate && state.host_write_offset != 0) {
    report_kernel_access(region, access, format_host_write(region));
  }
  state.host_write_offset = 0;
  state.is_host_copy_stale = true;
}

void track_variable_copy(void* destination, const void* source, std::size_t size, bool changes_destination) {
  if (Region* const region = find_device_variable(destination)) {
    // A copy of a variable to itself is one between the host and the device.
    if (changes_destination || destination == source)
      region->variable.is_host_copy_stale = changes_destination;
    region->variable.host_write_offset = 0;
  }
  if (source == nullptr || find_region(source) == nullptr) return;
  for_each_referenced_variable(source, std::min(size, max_searched_bytes),
                               [](VariableState& state) { state.is_device_address_known = true; });
}

void mark_variable_arguments(const Closure& kernel_body, bool is_running) {
  for_each_referenced_variable(kernel_body.data, kernel_body.size, [=](VariableState& state) {
    state.is_host_address_argument = is_running && !state.is_device_address_known;
  });
}

cudaError_t resolve_symbol(const Symbol& symbol, void** address, size_t* size) {
  Region* const region = find_region(symbol.address);
  if (region == nullptr) return set_last_error(cudaErrorInvalidSymbol);
  const bool is_registered = region->kind != RegionKind::library;
  const bool is_on_device = region->has_host_copy() || region->kind == RegionKind::managed_variable;
  if (is_registered && (!is_on_device || region->data != symbol.address))
    return set_last_error(cudaErrorInvalidSymbol);
  *address = const_cast<void*>(symbol.address);
  *size = is_registered ? region->size : symbol.size;
  return cudaSuccess;
}

cudaError_t get_symbol_address(void** address, const Symbol& symbol) {
  size_t size = 0;
  const cudaError_t status = resolve_symbol(symbol, address, &size);
  if (status == cudaSuccess) find_region(*address)->variable.is_device_address_known = true;
  return status;
}

}  // namespace plumbline_simulator
