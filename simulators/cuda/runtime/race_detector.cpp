#include "simulators/cuda/runtime/race_detector.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "simulators/cuda/runtime/access_messages.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/host_accesses.hpp"
#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/undo_log.hpp"
#include "simulators/cuda/runtime/variables.hpp"

namespace plumbline_simulator {
namespace {

/// Repeated, this byte is a finite nonzero float or double.
constexpr unsigned char finite_poison = 0x3f;

struct Access {
  Region* region = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
  AccessRecord record{};

  char* get_address() const { return region->data + offset; }
  std::span<ShadowCell> get_cells() const { return region->shadow.get_cells(offset, size, region->size); }
};

struct DetectorState {
  Region kernel_parameters;
  Access pending_write;
  std::string bytes_before_pending_write;
  std::string first_uninitialized_read;  ///< Its description; empty if this launch has had none.
  UndoLog undo_log;
};

DetectorState& get_detector_state() {
  static auto* const state = new DetectorState;
  return *state;
}

bool is_volatile(AccessKind kind) {
  return kind == AccessKind::volatile_read || kind == AccessKind::volatile_write;
}

[[noreturn]] void report_race(const AccessRecord& earlier, const Access& access) {
  raise_fault(FaultKind::race,
              format_race(earlier, access.record, format_address(access.region, access.get_address())));
}

[[noreturn]] void report_out_of_bounds(const AccessRecord& record, const Region* region,
                                       const char* address) {
  std::string message = std::string("out-of-bounds access in ") + current_block.kernel_name + ": " +
                        format_kernel_access(record, format_address(region, address));
  const std::string& uninitialized_read = get_detector_state().first_uninitialized_read;
  if (!uninitialized_read.empty()) message += "\nBefore that, " + uninitialized_read;
  raise_fault(FaultKind::out_of_bounds, message);
}

/// Whether two concurrent accesses, of which at least one writes, are a data race.
bool is_conflicting(const AccessRecord& earlier, const Access& access) {
  const AccessKind earlier_kind = earlier.kind;
  const AccessKind later_kind = access.record.kind;
  if ((earlier.is_block_scoped || access.record.is_block_scoped) &&
      earlier.block_index != access.record.block_index) {
    return true;
  }
  if (is_volatile(earlier_kind) && is_volatile(later_kind)) {
    // A warp-synchronous reduction, which is correct only if lanes execute in lockstep.
    return access.region->kind == RegionKind::shared &&
           get_common_scope(earlier, access.record) == CommonScope::warp && !has_block_executed_fence();
  }
  const auto has_kind = [=](AccessKind kind) { return earlier_kind == kind || later_kind == kind; };
  return (is_weak(earlier_kind) || is_weak(later_kind)) &&
         !(has_kind(AccessKind::read) && has_kind(AccessKind::atomic_compare));
}

bool is_concurrent(const AccessRecord& earlier, const Access& access) {
  // All blocks reuse the same addresses for shared memory.
  const bool is_stale = access.region->kind == RegionKind::shared && earlier.time < block_start_time;
  return !is_stale && !happens_before(earlier, access.record.thread_index);
}

void check_for_race(const AccessRecord& earlier, const Access& access) {
  if (is_concurrent(earlier, access) && is_conflicting(earlier, access)) report_race(earlier, access);
}

bool is_initialized(const ShadowCell& cell, const Access& access) {
  return access.region->kind != RegionKind::shared ||
         std::max(cell.write.time, cell.strong_write.time) >= block_start_time;
}

/// Of several concurrent reads, the two with the widest common scope are kept: a barrier that orders a write
/// after both also orders it after the others.
void store_read(ShadowCell& cell, const Access& access) {
  auto& [first_read, second_read] = cell.reads;
  if (!is_concurrent(first_read, access)) {
    first_read = access.record;
  } else if (get_common_scope(first_read, access.record) >= get_common_scope(first_read, second_read) ||
             !is_concurrent(second_read, access)) {
    second_read = access.record;
  }
}

void track_uninitialized_read(const ShadowCell& cell, const Access& access) {
  if (is_initialized(cell, access) || !get_detector_state().first_uninitialized_read.empty()) return;
  get_detector_state().first_uninitialized_read =
      format_kernel_access(access.record, format_address(access.region, access.get_address())) +
      ", which no thread had written";
}

void process_read(const Access& access) {
  for (ShadowCell& cell : access.get_cells()) {
    track_uninitialized_read(cell, access);
    if (!cell.write.has_concurrent_duplicate) check_for_race(cell.write, access);
    check_for_race(cell.strong_write, access);
    store_read(cell, access);
  }
}

void check_write(const ShadowCell& cell, const Access& access) {
  for (const AccessRecord& earlier : {cell.write, cell.strong_write, cell.reads[0], cell.reads[1]}) {
    check_for_race(earlier, access);
  }
}

/// Whether a later atomic could race with `replaced` because of its scope, but not with `access`, which
/// replaces it. Such a record is kept in place of the second read, with which every write is compared.
bool is_needed_for_scope_check(const AccessRecord& replaced, const Access& access) {
  if (replaced.block_index != access.record.block_index) return is_concurrent(replaced, access);
  return replaced.is_block_scoped && !access.record.is_block_scoped;
}

void process_strong_write(const Access& access) {
  for (ShadowCell& cell : access.get_cells()) {
    if (!is_volatile(access.record.kind)) track_uninitialized_read(cell, access);
    check_write(cell, access);
    if (is_needed_for_scope_check(cell.strong_write, access)) cell.reads[1] = cell.strong_write;
    cell.strong_write = access.record;
  }
}

/// The compiler instruments `a = b` as a write followed by a read, and executes both afterwards. So a read of
/// another address by the same thread does not imply that its pending write has been executed.
bool is_write_executed(const Access& write, const Access& next) {
  if (write.record.thread_index != next.record.thread_index || next.record.kind != AccessKind::read)
    return true;
  return write.get_address() < next.get_address() + next.size &&
         next.get_address() < write.get_address() + write.size;
}

void process_kernel_access(const Access& access) {
  DetectorState& state = get_detector_state();
  if (state.pending_write.region != nullptr && is_write_executed(state.pending_write, access))
    commit_pending_write();
  const AccessKind kind = access.record.kind;
  if (kind != AccessKind::write) record_operation_access(*access.region, access.offset, access.size, kind);
  if (is_read(kind)) {
    process_read(access);
    return;
  }
  if (access.region->kind != RegionKind::shared)
    state.undo_log.record_write(access.get_address(), access.size);
  if (kind == AccessKind::write) {
    state.pending_write = access;
    state.bytes_before_pending_write.assign(access.get_address(), access.size);
  } else {
    process_strong_write(access);
  }
}

bool is_builtin_variable(const void* address) {
  const auto is_inside = [=](const auto& variable) {
    return address >= &variable && address < &variable + 1;
  };
  return is_inside(threadIdx) || is_inside(blockIdx) || is_inside(blockDim) || is_inside(gridDim);
}

void run_grid_with_poison(const KernelLaunch& kernel_launch, unsigned char poison) {
  DetectorState& state = get_detector_state();
  state.pending_write = {};
  state.first_uninitialized_read.clear();
  state.undo_log = {};
  shared_memory_poison = poison;
  record_launch_start();
  mark_variable_arguments(kernel_launch.body, true);
  try {
    run_grid(kernel_launch);
  } catch (...) {
    // It must not be committed outside its launch.
    state.pending_write = {};
    throw;
  }

  mark_variable_arguments(kernel_launch.body, false);
}

}  // namespace

bool is_race_detector_enabled = false;

void record_access(const void* pointer, std::size_t size, AccessKind kind, const void* return_address,
                   Scope scope) {
  if (is_stack_address(pointer) || size == 0) return;
  const char* const address = static_cast<const char*>(pointer);
  const std::uint32_t instruction_offset = get_instruction_offset(return_address);
  if (execution.thread == nullptr) {
    return check_host_access(address, size, {.instruction_offset = instruction_offset, .kind = kind});
  }
  if (is_builtin_variable(address) || get_detector_state().kernel_parameters.contains_with_guards(address))
    return;

  const AccessRecord record{current_time,
                            current_block.linear_index,
                            instruction_offset,
                            static_cast<std::uint16_t>(execution.thread->linear_index),
                            kind,
                            scope == Scope::block};
  Region* const region = find_region(address);
  if (region == nullptr || !region->contains_range(address, size))
    report_out_of_bounds(record, region, address);
  if (region->is_variable()) check_kernel_variable_access(*region, record);
  process_kernel_access({region, static_cast<std::size_t>(address - region->data), size, record});
  if (!is_weak(kind) && kind != AccessKind::volatile_write) record_acquire(record.thread_index);
}

void check_alignment(const void* address, std::size_t alignment, const void* return_address) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignment == 0) return;
  if (execution.thread == nullptr || is_stack_address(address)) return;
  raise_fault(FaultKind::out_of_bounds,
              format_misaligned_access(address, alignment, get_instruction_offset(return_address)));
}

// A write that leaves the value unchanged is recorded as a read, because it conflicts only with a concurrent
// write of a different value.
void commit_pending_write() {
  DetectorState& state = get_detector_state();
  if (state.pending_write.region == nullptr) return;
  const Access access = std::exchange(state.pending_write, {});
  std::size_t offset = 0;
  for (ShadowCell& cell : access.get_cells()) {
    const std::size_t cell_size = access.region->shadow.get_bytes_per_cell();
    if (is_initialized(cell, access) &&
        std::memcmp(access.get_address() + offset, &state.bytes_before_pending_write[offset], cell_size) ==
            0) {
      cell.write.has_concurrent_duplicate |= is_concurrent(cell.write, access);
      store_read(cell, access);
      record_redundant_write(*access.region, access.offset + offset, cell_size);
    } else {
      record_operation_access(*access.region, access.offset + offset, cell_size, AccessKind::write);
      check_write(cell, access);
      cell.write = access.record;
    }
    offset += cell_size;
  }
}

// Correct kernels often load uninitialized shared memory and discard the value. Such a read is therefore a
// fault only if the launch gives different results with a different poison.
void run_instrumented_grid(const KernelLaunch& kernel_launch) {
  DetectorState& state = get_detector_state();
  state.kernel_parameters.data = static_cast<char*>(kernel_launch.body.data);
  state.kernel_parameters.size = kernel_launch.body.size;
  run_grid_with_poison(kernel_launch, nan_poison);
  if (state.first_uninitialized_read.empty()) return;

  const std::string uninitialized_read = state.first_uninitialized_read;
  const std::string first_results = state.undo_log.read_written_bytes();
  state.undo_log.undo_writes();
  run_grid_with_poison(kernel_launch, finite_poison);
  if (state.undo_log.read_written_bytes() == first_results) return;
  raise_fault(FaultKind::uninitialized, std::string("the results of ") + kernel_launch.kernel_name +
                                            " depend on uninitialized memory: " + uninitialized_read);
}

void record_atomic(const void* address, std::size_t size, AccessKind kind, Scope scope) {
  record_poll();
  if (!is_race_detector_enabled) return;
  check_alignment(address, size, __builtin_return_address(0));
  record_access(address, size, kind, __builtin_return_address(0), scope);
}

void record_fence(Scope scope) {
  record_poll();
  if (!is_race_detector_enabled || execution.thread == nullptr) return;
  commit_pending_write();
  record_release(execution.thread->linear_index, scope);
}

}  // namespace plumbline_simulator
