#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "simulators/cuda/runtime/shadow_memory.hpp"

// Detects races between stream operations, and between an operation and host code.
namespace plumbline_simulator {

struct Operation;
struct Region;

/// The accesses of one operation to one region.
struct AccessSet {
  std::shared_ptr<const Operation> operation;
  std::unique_ptr<unsigned char, FreeDeleter> kind_masks;  ///< Per byte, one bit for each AccessKind.
};

/// The accesses to one region by the operations for which the host has not waited, from oldest to newest.
struct PendingAccesses {
  std::vector<AccessSet> sets;
  std::vector<std::size_t> concurrent_indices;  ///< Of the sets that are not ordered before the newest.
};

/// Whether stream operations access the region asynchronously, as opposed to pageable host memory.
bool is_stream_ordered(const Region& region);

/// Checks and records an access of the running operation. `size` bytes at `offset` must be inside the region.
void record_operation_access(Region& region, std::size_t offset, std::size_t size, AccessKind kind);

/// Records a write that leaves the bytes unchanged. It conflicts only with a later write that changes them.
void record_redundant_write(Region& region, std::size_t offset, std::size_t size);

/// Records a fault if host code accesses bytes that a pending operation also accesses.
void check_host_access_order(Region& region, std::size_t offset, std::size_t size,
                             const AccessRecord& access);

}  // namespace plumbline_simulator
