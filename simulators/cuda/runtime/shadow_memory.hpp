#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

#include "simulators/cuda/include/plumbline_simulator/atomics.hpp"

// The race detector's record of previous accesses to each memory location.
namespace plumbline_simulator {

/// A value of the logical clock in happens_before.hpp.
using Timestamp = std::uint32_t;

inline bool is_read(AccessKind kind) { return kind == AccessKind::read || kind == AccessKind::volatile_read; }

/// Neither atomic nor volatile, which PTX calls weak.
inline bool is_weak(AccessKind kind) { return kind == AccessKind::read || kind == AccessKind::write; }

struct AccessRecord {
  Timestamp time;  ///< 0 if there was no access.
  std::uint32_t block_index;
  std::uint32_t instruction_offset;  ///< In the library.
  std::uint16_t thread_index;
  AccessKind kind;
  bool is_block_scoped : 1;           ///< For an atomic such as atomicAdd_block.
  bool has_concurrent_duplicate : 1;  ///< For a write: another thread concurrently wrote the same value.
};

struct ShadowCell {
  AccessRecord write;
  AccessRecord strong_write;  ///< Atomic or volatile, which PTX calls strong.
  std::array<AccessRecord, 2> reads;
};

struct FreeDeleter {
  void operator()(void* memory) const { std::free(memory); }
};

/// The cells of one region: one per 4 bytes, or one per byte after an access that is not a multiple of 4 in
/// size or offset. They come from calloc, so only the pages that the kernel's accesses need are committed.
class ShadowMemory {
 public:
  /// The cells of the bytes [offset, offset + size).
  std::span<ShadowCell> get_cells(std::size_t offset, std::size_t size, std::size_t region_size) {
    if (!cells_ || ((offset | size) & (get_bytes_per_cell() - 1)) != 0)
      allocate_cells(offset | size, region_size);
    return {cells_.get() + (offset >> log2_bytes_per_cell_), size >> log2_bytes_per_cell_};
  }

  std::size_t get_bytes_per_cell() const { return std::size_t{1} << log2_bytes_per_cell_; }

 private:
  /// Selects the granularity that divides `alignment_bits`, and copies any existing cells.
  void allocate_cells(std::size_t alignment_bits, std::size_t region_size);

  std::unique_ptr<ShadowCell, FreeDeleter> cells_;
  unsigned log2_bytes_per_cell_ = 2;
};

}  // namespace plumbline_simulator
