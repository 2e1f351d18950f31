#include "simulators/cuda/runtime/shadow_memory.hpp"

#include "simulators/cuda/runtime/faults.hpp"

namespace plumbline_simulator {

void ShadowMemory::allocate_cells(std::size_t alignment_bits, std::size_t region_size) {
  const unsigned log2_bytes_per_cell = alignment_bits % 4 == 0 ? 2 : 0;
  std::unique_ptr<ShadowCell, FreeDeleter> new_cells(
      static_cast<ShadowCell*>(std::calloc((region_size >> log2_bytes_per_cell) + 1, sizeof(ShadowCell))));
  if (!new_cells) {
    raise_fault(FaultKind::out_of_memory, "the race detector's shadow memory for a buffer of " +
                                              std::to_string(region_size) + " bytes");
  }
  for (std::size_t offset = 0; cells_ && offset < region_size; ++offset) {
    const ShadowCell& cell = cells_.get()[offset >> log2_bytes_per_cell_];
    if ((cell.write.time | cell.strong_write.time | cell.reads[0].time) != 0) new_cells.get()[offset] = cell;
  }
  cells_ = std::move(new_cells);
  log2_bytes_per_cell_ = log2_bytes_per_cell;
}

}  // namespace plumbline_simulator
