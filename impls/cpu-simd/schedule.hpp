#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cpu_simd {

/// Calls visit_pair(a, b) in parallel, once for each unordered pair of blocks, including a == b.
/// `block_count` must be odd.
///
/// The pairs follow a round-robin schedule: each block occurs once per round, and a pair waits until both of
/// its blocks have completed the previous round. So no two threads access a block concurrently, and the order
/// of a block's pairs is independent of the thread count. The sums are therefore bitwise reproducible and
/// need no per-thread copies.
template <class Visitor>
void for_each_block_pair(std::size_t block_count, const Visitor& visit_pair) {
  const std::size_t pairs_per_round = (block_count + 1) / 2;
  std::vector<std::atomic<std::uint32_t>> completed_rounds(block_count);
  std::atomic<std::size_t> next_pair = 0;
#pragma omp parallel if (block_count > 3)
  for (std::size_t pair = next_pair++; pair < block_count * pairs_per_round; pair = next_pair++) {
    const auto round = static_cast<std::uint32_t>(pair / pairs_per_round);
    const std::size_t a = (round + pair % pairs_per_round) % block_count;
    const std::size_t b = (round + block_count - pair % pairs_per_round) % block_count;
    for (const std::size_t block : {a, b}) {
      for (std::uint32_t round_count = 0; (round_count = completed_rounds[block]) != round;)
        completed_rounds[block].wait(round_count);
    }
    visit_pair(a, b);
    completed_rounds[a] = round + 1;
    if (b != a) completed_rounds[b] = round + 1;
    for (const std::size_t block : {a, b}) completed_rounds[block].notify_all();
  }
}

}  // namespace cpu_simd
