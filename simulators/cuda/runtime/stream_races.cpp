#include "simulators/cuda/runtime/stream_races.hpp"

#include <optional>
#include <string>
#include <utility>

#include "simulators/cuda/runtime/access_messages.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/stream_order.hpp"

namespace plumbline_simulator {
namespace {

/// Bounds the memory of a long sequence of launches without synchronization. Older operations are forgotten.
constexpr std::size_t max_sets_per_region = 64;

constexpr unsigned get_kind_bit(AccessKind kind) { return 1U << std::to_underlying(kind); }

constexpr unsigned strong_write_mask = get_kind_bit(AccessKind::volatile_write) |
                                       get_kind_bit(AccessKind::atomic_accumulate) |
                                       get_kind_bit(AccessKind::atomic_compare);
constexpr unsigned write_mask = get_kind_bit(AccessKind::write) | strong_write_mask;
constexpr unsigned weak_mask = get_kind_bit(AccessKind::read) | get_kind_bit(AccessKind::write);

/// Two accesses conflict if at least one writes and at least one is weak.
unsigned get_conflicting_kinds(AccessKind kind) {
  return (is_read(kind) ? write_mask : ~0U) & (is_weak(kind) ? ~0U : weak_mask);
}

std::string format_operation(const Operation& operation) {
  return std::string(operation.name) + " (enqueued at " + format_instruction(operation.instruction_offset) +
         ")";
}

/// Describes the earlier access if it conflicts with an access by the owner of `clock`. A strong read of a
/// strong write, as in polling a flag, instead merges the earlier operation into `clock`.
std::optional<std::string> find_conflict(const AccessSet& earlier, const Region& region, std::size_t offset,
                                         std::size_t size, AccessKind kind, StreamClock& clock) {
  if (earlier.operation->happens_before(clock)) return std::nullopt;
  const bool is_acquire = kind == AccessKind::volatile_read || kind == AccessKind::atomic_compare;
  const unsigned conflicting_kinds = get_conflicting_kinds(kind);
  for (std::size_t index = offset; index < offset + size; ++index) {
    const unsigned earlier_kinds = earlier.kind_masks.get()[index];
    if (is_acquire && (earlier_kinds & strong_write_mask) != 0) {
      clock.merge(earlier.operation->clock);
      break;
    }
    if ((earlier_kinds & conflicting_kinds) == 0) continue;
    return format_operation(*earlier.operation) +
           ((earlier_kinds & write_mask) != 0 ? " writes " : " reads ") +
           format_address(&region, region.data + index);
  }
  return std::nullopt;
}

void remove_completed_sets(PendingAccesses& pending) {
  std::erase_if(pending.sets,
                [](const AccessSet& set) { return set.operation->happens_before(get_host_clock()); });
}

void add_running_operation(Region& region) {
  PendingAccesses& pending = region.pending_accesses;
  remove_completed_sets(pending);
  if (pending.sets.size() == max_sets_per_region) pending.sets.erase(pending.sets.begin());
  pending.concurrent_indices.clear();
  for (std::size_t index = 0; index < pending.sets.size(); ++index) {
    if (!pending.sets[index].operation->happens_before((*running_operation)->clock))
      pending.concurrent_indices.push_back(index);
  }
  auto* const kind_masks = static_cast<unsigned char*>(std::calloc(region.size, 1));
  if (kind_masks == nullptr)
    raise_fault(FaultKind::out_of_memory, "the race detector's shadow memory for " + format_region(region));
  pending.sets.push_back({*running_operation, {kind_masks, {}}});
}

void mark_bytes(Region& region, std::size_t offset, std::size_t size, AccessKind kind) {
  std::vector<AccessSet>& sets = region.pending_accesses.sets;
  if (sets.empty() || sets.back().operation != *running_operation) add_running_operation(region);
  for (unsigned char& mask : std::span(sets.back().kind_masks.get() + offset, size))
    mask |= get_kind_bit(kind);
}

}  // namespace

// The worker's buffers are excluded, because it launches only on the default stream.
bool is_stream_ordered(const Region& region) {
  return region.kind == RegionKind::device || region.is_host_accessible() || region.has_host_copy();
}

void record_operation_access(Region& region, std::size_t offset, std::size_t size, AccessKind kind) {
  if (!is_stream_ordered(region)) return;
  mark_bytes(region, offset, size, kind);
  Operation& operation = **running_operation;
  for (const std::size_t index : region.pending_accesses.concurrent_indices) {
    const auto conflict =
        find_conflict(region.pending_accesses.sets[index], region, offset, size, kind, operation.clock);
    if (!conflict) continue;
    record_fault(FaultKind::race, "race between streams: " + *conflict + ", and " +
                                      format_operation(operation) + (is_read(kind) ? " reads" : " writes") +
                                      " it in another stream, with no event or synchronization between them");
  }
}

void record_redundant_write(Region& region, std::size_t offset, std::size_t size) {
  if (is_stream_ordered(region)) mark_bytes(region, offset, size, AccessKind::read);
}

void check_host_access_order(Region& region, std::size_t offset, std::size_t size,
                             const AccessRecord& access) {
  remove_completed_sets(region.pending_accesses);
  for (const AccessSet& set : region.pending_accesses.sets) {
    const auto conflict = find_conflict(set, region, offset, size, access.kind, get_host_clock());
    if (!conflict) continue;
    record_fault(FaultKind::race, "race between a stream and the host: " + *conflict + ", and " +
                                      format_host_access(access, "it") + " without waiting for that stream");
    return;
  }
}

}  // namespace plumbline_simulator
