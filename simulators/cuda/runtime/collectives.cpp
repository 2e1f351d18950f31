#include "simulators/cuda/runtime/collectives.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "simulators/cuda/include/plumbline_simulator/collectives.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

namespace plumbline_simulator {
namespace {

CollectiveParticipant& get_participant(unsigned lane) {
  return current_block.participants[current_block.current_warp_index * warpSize + lane];
}

unsigned get_intrinsic_bit(Intrinsic intrinsic) { return 1U << std::to_underlying(intrinsic); }

[[noreturn]] void report_mixed_intrinsics(unsigned intrinsic_mask, unsigned member_mask) {
  static constexpr std::array names{
      "__syncwarp",       "__shfl_sync",       "__shfl_up_sync",    "__shfl_down_sync",  "__shfl_xor_sync",
      "__ballot_sync",    "__any_sync",        "__all_sync",        "__uni_sync",        "__match_any_sync",
      "__match_all_sync", "__reduce_add_sync", "__reduce_min_sync", "__reduce_max_sync", "__reduce_and_sync",
      "__reduce_or_sync", "__reduce_xor_sync"};
  static_assert(names.size() == std::to_underlying(Intrinsic::reduce_xor) + 1);
  const Thread& first_thread = execution.warp_threads[find_lowest_lane(member_mask)];
  std::string locations = format_location(first_thread.wait_location);
  const unsigned elsewhere_mask = filter_lanes(member_mask, [&](unsigned lane) {
    return !is_same_location(execution.warp_threads[lane].wait_location, first_thread.wait_location);
  });
  if (elsewhere_mask != 0) {
    locations +=
        " and " + format_location(execution.warp_threads[find_lowest_lane(elsewhere_mask)].wait_location);
  }
  raise_fault(FaultKind::barrier, std::string("divergent warp operation in ") + current_block.kernel_name +
                                      ": lanes with the same mask in the warp of " +
                                      format_thread(first_thread.linear_index, current_block.linear_index) +
                                      " execute both " + names[std::countr_zero(intrinsic_mask)] + " and " +
                                      names[std::bit_width(intrinsic_mask) - 1] + ", at " + locations);
}

/// Sets the members, poisons the values of the other lanes, and records a __syncwarp with the race detector.
void finalize_collective(WarpCollective& collective, unsigned member_mask) {
  if ((collective.intrinsic_mask & (collective.intrinsic_mask - 1)) != 0) {
    report_mixed_intrinsics(collective.intrinsic_mask, member_mask);
  }
  collective.member_mask = member_mask;
  for_each_lane(~member_mask, [&](unsigned lane) { collective.values[lane] = ~uint64_t{0}; });
  if (is_race_detector_enabled && collective.intrinsic_mask == get_intrinsic_bit(Intrinsic::syncwarp))
    record_warp_barrier(member_mask);
}

unsigned complete_full_collective(Warp& warp) {
  finalize_collective(warp.get_next_collective(), warp.live_mask);
  warp.next_collective_index ^= 1U;
  reset_collective(warp.get_next_collective());
  return warp.live_mask;
}

void exchange_inputs(unsigned member_mask) {
  WarpCollective collective{};
  for_each_lane(member_mask, [&](unsigned lane) {
    const CollectiveInput& input = get_participant(lane).input;
    collective.values[lane] = input.value;
    collective.predicate_mask |= static_cast<unsigned>(input.predicate) << lane;
    collective.intrinsic_mask |= get_intrinsic_bit(input.intrinsic);
  });
  finalize_collective(collective, member_mask);
  for_each_lane(member_mask, [&](unsigned lane) { get_participant(lane).result = collective; });
}

unsigned complete_partial_collectives(Warp& warp) {
  unsigned released_mask = 0;
  for (unsigned remaining_mask = warp.partial_collective_mask; remaining_mask != 0;) {
    const unsigned requested_mask = get_participant(find_lowest_lane(remaining_mask)).mask;
    const unsigned arrived_mask = filter_lanes(
        remaining_mask, [&](unsigned lane) { return get_participant(lane).mask == requested_mask; });
    remaining_mask &= ~arrived_mask;
    if (arrived_mask != (requested_mask & warp.live_mask)) continue;
    exchange_inputs(arrived_mask);
    released_mask |= arrived_mask;
  }
  warp.partial_collective_mask &= ~released_mask;
  return released_mask;
}

/// Releases the lanes that wait in the same __activemask call as the lowest converging lane.
unsigned release_converged_lanes(Warp& warp) {
  const SourceLocation location =
      execution.warp_threads[find_lowest_lane(warp.converging_mask)].wait_location;
  const unsigned active_mask = filter_lanes(warp.converging_mask, [&](unsigned lane) {
    return is_same_location(execution.warp_threads[lane].wait_location, location);
  });
  for_each_lane(active_mask, [&](unsigned lane) { get_participant(lane).mask = active_mask; });
  warp.converging_mask &= ~active_mask;
  return active_mask;
}

unsigned apply_reduction(Reduction reduction, unsigned left, unsigned right) {
  switch (reduction) {
    case Reduction::add:
      return left + right;
    case Reduction::min:
      return std::min(left, right);
    case Reduction::max:
      return std::max(left, right);
    case Reduction::signed_min:
      return std::min(static_cast<int>(left), static_cast<int>(right));
    case Reduction::signed_max:
      return std::max(static_cast<int>(left), static_cast<int>(right));
    case Reduction::bit_and:
      return left & right;
    case Reduction::bit_or:
      return left | right;
    case Reduction::bit_xor:
      return left ^ right;
  }
  std::unreachable();
}

}  // namespace

bool is_same_location(SourceLocation left, SourceLocation right) {
  return left.line == right.line && (left.file == right.file || std::strcmp(left.file, right.file) == 0);
}

unsigned complete_collectives(Warp& warp) {
  if (warp.live_mask == 0) return 0;
  if (warp.get_full_collective_mask() == warp.live_mask) return complete_full_collective(warp);
  if (const unsigned released_mask = complete_partial_collectives(warp)) return released_mask;
  return warp.converging_mask != 0 ? release_converged_lanes(warp) : 0;
}

unsigned reduce_lanes(Intrinsic intrinsic, unsigned mask, unsigned value, Reduction reduction,
                      SourceLocation location) {
  const WarpCollective& collective =
      join_collective(mask, {.intrinsic = intrinsic, .value = value}, location);
  for_each_lane(collective.member_mask & ~(1U << get_lane_index()),
                [&](unsigned lane) { value = apply_reduction(reduction, value, collective.values[lane]); });
  return value;
}

VoteResult match_lanes(Intrinsic intrinsic, unsigned mask, uint64_t word, SourceLocation location) {
  const WarpCollective& collective = join_collective(mask, {.intrinsic = intrinsic, .value = word}, location);
  return {collective.member_mask, filter_lanes(collective.member_mask, [&](unsigned lane) {
            return collective.values[lane] == word;
          })};
}

}  // namespace plumbline_simulator
