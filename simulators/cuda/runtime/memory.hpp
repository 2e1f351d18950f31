#pragma once

#include <cstddef>
#include <string>

#include "simulators/cuda/control/control.hpp"
#include "simulators/cuda/runtime/shadow_memory.hpp"
#include "simulators/cuda/runtime/stream_races.hpp"

// The registry of all memory that kernels may access, other than their stacks and parameters.
namespace plumbline_simulator {

enum class RegionKind {
  device,       ///< From cudaMalloc.
  pinned,       ///< Pinned or managed memory, which both host code and kernels may access.
  registered,   ///< From cudaHostRegister.
  device_heap,  ///< From malloc or new in a kernel.
  buffer,       ///< From Control::set_buffers.
  shared,
  host_variable,
  device_variable,
  constant_variable,
  managed_variable,
  library,  ///< The rest of the loaded library: constants, and the variables that are not registered.
};

/// CUDA gives a __device__ or __constant__ variable one copy on the device and another on the host. The
/// simulator has a single copy, and tracks when the two would differ.
struct VariableState {
  std::uint32_t host_write_offset = 0;  ///< Of an instruction that changed only the host's copy, or 0.
  bool is_host_copy_stale = false;
  bool allows_host_reads = false;         ///< See VariableInfo.
  bool is_device_address_known = false;   ///< Host code has obtained the address of the device's copy.
  bool is_host_address_argument = false;  ///< The running kernel received the address of the host's copy.
};

struct Region {
  RegionKind kind = RegionKind::device;
  std::string name;  ///< Empty for an allocation.
  char* data = nullptr;
  std::size_t size = 0;
  std::size_t leading_guard_bytes = 0;
  std::size_t trailing_guard_bytes = 0;
  ShadowMemory shadow;
  VariableState variable;
  PendingAccesses pending_accesses;

  /// Not owned by the simulator, which may not notice that it has been freed.
  bool is_external() const { return kind == RegionKind::registered || kind == RegionKind::device_heap; }

  /// Both host code and kernels may access it.
  bool is_host_accessible() const {
    return kind == RegionKind::pinned || kind == RegionKind::registered ||
           kind == RegionKind::managed_variable;
  }

  bool is_variable() const {
    return kind >= RegionKind::host_variable && kind <= RegionKind::managed_variable;
  }
  bool has_host_copy() const {
    return kind == RegionKind::device_variable || kind == RegionKind::constant_variable;
  }
  bool contains_with_guards(const char* address) const {
    return address >= data - leading_guard_bytes && address < data + size + trailing_guard_bytes;
  }
  bool contains_range(const char* address, std::size_t range_size) const {
    return address >= data && address + range_size <= data + size;
  }
};

/// For example "shared memory 'tile' (512 bytes)".
std::string format_region(const Region& region);

/// The region whose data or guard bytes contain `pointer`, or null.
Region* find_region(const void* pointer);

bool is_library_address(const void* pointer);

/// The offset in the library of the call instruction that returns to `return_address`.
std::uint32_t get_instruction_offset(const void* return_address);

/// Returns memory with all bits set, which is a NaN in both precisions, or null if there is not enough
/// memory.
void* allocate_region(std::size_t size, RegionKind kind);

void register_region(void* data, std::size_t size, RegionKind kind);

/// Returns false unless `data` is the start of an allocated or registered region.
bool free_region(void* data);

void set_buffers(const DeviceBuffer* buffers, std::size_t buffer_count);
void set_dynamic_shared_size(std::size_t size);

constexpr unsigned char nan_poison = 0xff;

/// The byte with which shared memory is filled at the start of a block.
extern unsigned char shared_memory_poison;

/// Poisons dynamic shared memory and the shared variables at namespace scope.
void poison_block_shared_memory();

/// Records a fault if the guard bytes next to an allocation have been overwritten.
void check_allocation_guards();

std::size_t hash_device_memory();

}  // namespace plumbline_simulator
