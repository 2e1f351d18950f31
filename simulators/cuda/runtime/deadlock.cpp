#include "simulators/cuda/runtime/deadlock.hpp"

#include <array>
#include <cstdio>
#include <set>
#include <string>
#include <string_view>

#include "simulators/cuda/runtime/collectives.hpp"
#include "simulators/cuda/runtime/faults.hpp"
#include "simulators/cuda/runtime/memory.hpp"
#include "simulators/cuda/runtime/race_detector.hpp"

namespace plumbline_simulator {
namespace {

constexpr unsigned spin_rounds_per_livelock_check = 64;

uint64_t spinning_block_serial_number = 0;
uint64_t spin_round_count = 0;

std::string format_waiting_thread(const Thread& thread) {
  return format_thread(thread.linear_index, current_block.linear_index) + " waits at " +
         format_location(thread.wait_location);
}

std::string format_divergent_thread(const Thread& thread) {
  return ", but thread " + std::to_string(thread.linear_index) + " waits at " +
         format_location(thread.wait_location);
}

[[noreturn]] void report_divergent_collective(unsigned warp_index) {
  const Warp& warp = current_block.warps[warp_index];
  const Thread* const threads = &current_block.threads[warp_index * warpSize];
  const CollectiveParticipant* const participants = &current_block.participants[warp_index * warpSize];
  const unsigned waiting_lane = find_lowest_lane(warp.live_mask & ~warp.barrier_mask);
  const bool is_full_collective = (warp.partial_collective_mask >> waiting_lane & 1U) == 0;
  const unsigned requested_mask = is_full_collective ? full_warp_mask : participants[waiting_lane].mask;
  const unsigned arrived_mask = is_full_collective
                                    ? warp.get_full_collective_mask()
                                    : filter_lanes(warp.partial_collective_mask, [&](unsigned lane) {
                                        return participants[lane].mask == requested_mask;
                                      });
  const unsigned missing_mask = requested_mask & warp.live_mask & ~arrived_mask;

  std::array<char, 16> mask_text{};
  std::snprintf(mask_text.data(), mask_text.size(), "0x%08x", requested_mask);
  raise_fault(FaultKind::barrier,
              std::string("divergent warp operation in ") + current_block.kernel_name + ": " +
                  format_waiting_thread(threads[waiting_lane]) + " with the mask " + mask_text.data() +
                  (missing_mask == 0 ? ", which excludes its own lane"
                                     : format_divergent_thread(threads[find_lowest_lane(missing_mask)])));
}

template <class Visitor>
void for_each_live_thread(Visitor visit_thread) {
  for (unsigned index = 0; index < current_block.warp_count; ++index) {
    for_each_lane(current_block.warps[index].live_mask,
                  [&](unsigned lane) { visit_thread(current_block.threads[index * warpSize + lane]); });
  }
}

/// Hashes all state that determines the block's further execution. A suspended thread's registers are on its
/// stack, except for the frame pointer.
std::size_t hash_block_state() {
  std::size_t hash = hash_device_memory();
  for_each_live_thread([&](const Thread& thread) {
    hash = hash * 31 + std::hash<std::string_view>{}(get_used_stack(thread.context));
    hash = hash * 31 + reinterpret_cast<std::size_t>(thread.context.frame_pointer);
  });
  return hash;
}

}  // namespace

void check_barrier_convergence() {
  for (unsigned index = 0; index < current_block.warp_count; ++index) {
    const Warp& warp = current_block.warps[index];
    if (warp.barrier_mask != warp.live_mask) report_divergent_collective(index);
  }
  if (!is_race_detector_enabled) return;
  const Thread* first_thread = nullptr;
  for_each_live_thread([&](const Thread& thread) {
    if (first_thread == nullptr) first_thread = &thread;
    if (is_same_location(thread.wait_location, first_thread->wait_location)) return;
    raise_fault(FaultKind::barrier, std::string("divergent barrier in ") + current_block.kernel_name + ": " +
                                        format_waiting_thread(*first_thread) +
                                        format_divergent_thread(thread));
  });
}

bool count_spin_round() {
  if (spinning_block_serial_number != execution.block_serial_number) {
    spinning_block_serial_number = execution.block_serial_number;
    spin_round_count = 0;
  }
  return ++spin_round_count % spin_rounds_per_livelock_check == 0;
}

void check_for_livelock() {
  static std::set<std::size_t> previous_states;
  if (spin_round_count == spin_rounds_per_livelock_check) previous_states.clear();
  if (previous_states.insert(hash_block_state()).second) return;
  const std::string kernel_name = current_block.kernel_name;
  if (current_block.is_last) {
    raise_fault(FaultKind::hang,
                "livelock in " + kernel_name + ": threads spin on memory that no thread will write");
  }
  raise_fault(FaultKind::unsupported_feature, "concurrent blocks: block " +
                                                  std::to_string(current_block.linear_index) + " of " +
                                                  kernel_name + " waits for a later block");
}

}  // namespace plumbline_simulator
