#include "simulators/cuda/runtime/memory.hpp"

#include <link.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "simulators/cuda/include/plumbline_simulator/api_types.hpp"
#include "simulators/cuda/include/plumbline_simulator/shared_memory.hpp"
#include "simulators/cuda/include/plumbline_simulator/variables.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

namespace plumbline_simulator {
namespace {

constexpr std::size_t allocation_alignment = 256;  // Guaranteed by cudaMalloc.
constexpr std::size_t allocation_guard_bytes = std::size_t{32} << 10U;

// Poisoning and checking entire guards, or an entire large allocation, would take longer than a small launch.
constexpr std::size_t poisoned_guard_bytes = 1024;
constexpr std::size_t max_poisoned_data_bytes = std::size_t{64} << 20U;

/// Finds the loaded object that contains the simulator's own variables.
Region find_library_region() {
  Region library{RegionKind::library, "a __device__ variable"};
  const auto visit_object = [](dl_phdr_info* object, std::size_t, void* result) {
    std::size_t size = 0;
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD) size = std::max<std::size_t>(size, segment.p_vaddr + segment.p_memsz);
    }
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(&execution) - object->dlpi_addr;
    if (offset >= size) return 0;
    static_cast<Region*>(result)->data = reinterpret_cast<char*>(&execution) - offset;
    static_cast<Region*>(result)->size = size;
    return 1;
  };
  dl_iterate_phdr(visit_object, &library);
  return library;
}

struct RegionRegistry {
  std::map<const char*, Region> regions;  ///< Keyed by the start of the leading guard.
  Region library = find_library_region();
  Region dynamic_shared_region{RegionKind::shared, "", dynamic_shared.bytes, 0,
                               sizeof dynamic_shared.leading_guard};
  std::vector<Region*> namespace_scope_shared_regions;
  std::array<Region*, 4> lookup_cache{};
  unsigned next_cache_index = 0;
};

/// Never destroyed, because the destructors of the kernel's static objects may free device memory.
RegionRegistry& get_registry() {
  static auto* const registry = new RegionRegistry;
  return *registry;
}

Region& add_region(Region region) {
  get_registry().lookup_cache = {};
  auto& regions = get_registry().regions;
  const char* const start = region.data - region.leading_guard_bytes;
  // A kernel's calls of free and delete are not intercepted, so stale regions may overlap the new one.
  regions.erase(regions.lower_bound(start),
                regions.lower_bound(region.data + region.size + region.trailing_guard_bytes));
  return regions.insert_or_assign(start, std::move(region)).first->second;
}

bool is_allocation(const Region& region) {
  return region.kind == RegionKind::device || region.kind == RegionKind::pinned;
}

bool is_guard_intact(const char* guard) {
  return static_cast<unsigned char>(guard[0]) == nan_poison &&
         std::memcmp(guard, guard + 1, poisoned_guard_bytes - 1) == 0;
}

void check_region_guards(const Region& region) {
  if (!is_allocation(region)) return;
  char* const leading_guard = region.data - poisoned_guard_bytes;
  char* const trailing_guard = region.data + region.size;
  for (char* const guard : {leading_guard, trailing_guard}) {
    if (is_guard_intact(guard)) continue;
    std::memset(guard, nan_poison, poisoned_guard_bytes);
    record_fault(FaultKind::out_of_bounds,
                 std::string("a kernel wrote ") +
                     (guard == leading_guard ? "before the start" : "past the end") + " of " +
                     format_region(region));
  }
}

std::size_t hash_region(const Region& region) {
  return std::hash<std::string_view>{}({region.data, region.size});
}

}  // namespace

DynamicSharedMemory dynamic_shared;
unsigned char shared_memory_poison = nan_poison;

std::string format_region(const Region& region) {
  const std::string size = std::to_string(region.size) + " bytes";
  switch (region.kind) {
    case RegionKind::library:
      return region.name;
    case RegionKind::host_variable:
      return "the host variable '" + region.name + "'";
    case RegionKind::device_variable:
      return "the __device__ variable '" + region.name + "'";
    case RegionKind::constant_variable:
      return "the __constant__ variable '" + region.name + "'";
    case RegionKind::managed_variable:
      return "the __managed__ variable '" + region.name + "'";
    case RegionKind::buffer:
      return "the buffer '" + region.name + "' (" + size + ")";
    case RegionKind::shared:
      return (region.name.empty() ? "dynamic shared memory" : "shared memory '" + region.name + "'") + " (" +
             size + ")";
    default:
      return "an allocation of " + size;
  }
}

Region* find_region(const void* pointer) {
  const char* const address = static_cast<const char*>(pointer);
  RegionRegistry& registry = get_registry();
  for (Region* const region : registry.lookup_cache) {
    if (region != nullptr && region->contains_with_guards(address)) return region;
  }
  if (registry.dynamic_shared_region.contains_with_guards(address)) return &registry.dynamic_shared_region;
  const auto successor = registry.regions.upper_bound(address);
  if (successor != registry.regions.begin()) {
    Region& region = std::prev(successor)->second;
    if (region.contains_with_guards(address)) {
      return registry.lookup_cache[registry.next_cache_index++ % registry.lookup_cache.size()] = &region;
    }
  }
  return registry.library.contains_with_guards(address) ? &registry.library : nullptr;
}

bool is_library_address(const void* pointer) {
  return get_registry().library.contains_with_guards(static_cast<const char*>(pointer));
}

std::uint32_t get_instruction_offset(const void* return_address) {
  return static_cast<const char*>(return_address) - get_registry().library.data - 1;
}

void* allocate_region(std::size_t size, RegionKind kind) {
  if (size > cudaDeviceProp{}.totalGlobalMem) return nullptr;
  const std::size_t padded_size =
      (size + allocation_alignment - 1) / allocation_alignment * allocation_alignment;
  auto* const start =
      static_cast<char*>(std::aligned_alloc(allocation_alignment, padded_size + 2 * allocation_guard_bytes));
  if (start == nullptr) return nullptr;
  char* const data = start + allocation_guard_bytes;
  std::memset(data - poisoned_guard_bytes, nan_poison,
              poisoned_guard_bytes + std::min(size, max_poisoned_data_bytes));
  std::memset(data + size, nan_poison, poisoned_guard_bytes);
  return add_region({kind, "", data, size, allocation_guard_bytes, allocation_guard_bytes}).data;
}

void register_region(void* data, std::size_t size, RegionKind kind) {
  if (is_race_detector_enabled) commit_pending_write();
  add_region({kind, "", static_cast<char*>(data), size});
}

void register_variable_storage(const volatile void* data, std::size_t size, const VariableInfo& info) {
  constexpr std::array kinds_by_space{RegionKind::host_variable, RegionKind::device_variable,
                                      RegionKind::constant_variable, RegionKind::managed_variable};
  Region& region = add_region({kinds_by_space[std::to_underlying(info.space)], info.name,
                               static_cast<char*>(const_cast<void*>(data)), size});
  region.variable.allows_host_reads = info.allows_host_reads;
}

bool free_region(void* data) {
  Region* const region = find_region(data);
  if (region == nullptr || region->data != data) return false;
  const bool is_owned = is_allocation(*region);
  if (!is_owned && !region->is_external()) return false;
  check_region_guards(*region);
  char* const start = region->data - region->leading_guard_bytes;
  get_registry().lookup_cache = {};
  get_registry().regions.erase(start);
  if (is_owned) std::free(start);
  return true;
}

void set_buffers(const DeviceBuffer* buffers, std::size_t buffer_count) {
  get_registry().lookup_cache = {};
  std::erase_if(get_registry().regions,
                [](const auto& entry) { return entry.second.kind == RegionKind::buffer; });
  for (const DeviceBuffer& buffer : std::span(buffers, buffer_count)) {
    add_region({RegionKind::buffer, buffer.name, static_cast<char*>(buffer.data), buffer.size,
                buffer.leading_guard_bytes, buffer.trailing_guard_bytes});
  }
}

void set_dynamic_shared_size(std::size_t size) {
  Region& region = get_registry().dynamic_shared_region;
  if (size > region.size) region.shadow = {};
  region.size = size;
  region.trailing_guard_bytes = sizeof dynamic_shared.bytes - size;
}

void poison_shared_variable(void* data, std::size_t size, std::size_t guard_bytes, const char* name) {
  std::memset(data, shared_memory_poison, size);
  if (find_region(data)->kind == RegionKind::shared) return;
  Region& region =
      add_region({RegionKind::shared, name, static_cast<char*>(data), size, guard_bytes, guard_bytes});
  if (execution.thread == nullptr) get_registry().namespace_scope_shared_regions.push_back(&region);
}

void poison_block_shared_memory() {
  const auto poison_region = [](const Region& region) {
    std::memset(region.data, shared_memory_poison, region.size);
  };
  const RegionRegistry& registry = get_registry();
  poison_region(registry.dynamic_shared_region);
  for (const Region* const region : registry.namespace_scope_shared_regions) poison_region(*region);
}

void check_allocation_guards() {
  for (const auto& [start, region] : get_registry().regions) check_region_guards(region);
}

std::size_t hash_device_memory() {
  std::size_t hash = hash_region(get_registry().dynamic_shared_region);
  for (const auto& [start, region] : get_registry().regions) {
    if (!region.is_external() && region.kind != RegionKind::host_variable)
      hash = hash * 31 + hash_region(region);
  }
  return hash;
}

}  // namespace plumbline_simulator
