#pragma once

#include <array>
#include <string_view>

// idioms.cu and faults.cu each contain many small kernels in one plugin, to save compile time. A test selects
// a kernel by passing its index in these lists as theta.
namespace plumbline::test {

constexpr auto idiom_names = std::to_array<std::string_view>(
    {"shuffles", "votes", "partial_masks", "early_exit", "atomics", "last_block_reduction",
     "same_value_writes", "discarded_loads", "adjacent_bytes", "shared_declarations", "wait_for_later_warp",
     "device_heap", "cooperative_groups", "approximate_rsqrt", "graphs", "runtime_errors", "sorts",
     "launch_forms"});

constexpr auto fault_names = std::to_array<std::string_view>({"missing_barrier",
                                                              "missing_second_barrier",
                                                              "missing_warp_barrier",
                                                              "lockstep_reduction",
                                                              "half_warp_barrier",
                                                              "partial_sum_read",
                                                              "missing_fence",
                                                              "inter_block_race",
                                                              "shared_overflow",
                                                              "dynamic_shared_overflow",
                                                              "global_overflow",
                                                              "host_pointer",
                                                              "host_reads_device",
                                                              "uninitialized_shared",
                                                              "divergent_barrier",
                                                              "wrong_mask",
                                                              "livelock",
                                                              "trap",
                                                              "wait_for_later_block",
                                                              "unknown_instruction"});

}  // namespace plumbline::test
