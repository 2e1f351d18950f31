// Barriers, shuffles, votes, matches and reductions.
#pragma once

#include <type_traits>

#include "threads.hpp"

namespace plumbline_simulator {

template <class T>
[[gnu::always_inline]] inline uint64_t pack_word(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a warp collective exchanges at most 8 bytes per lane");
  uint64_t word = 0;
  __builtin_memcpy(&word, &value, sizeof value);
  return word;
}

template <class T>
[[gnu::always_inline]] inline T unpack_word(uint64_t word) {
  T value;
  __builtin_memcpy(&value, &word, sizeof value);
  return value;
}

/// In CUDA the result is undefined if `source_lane` does not participate. Here it has all bits set (a NaN).
PLUMBLINE_SIMULATOR_UNINSTRUMENTED uint64_t shuffle_word(Intrinsic intrinsic, unsigned mask, uint64_t word,
                                                         unsigned source_lane, SourceLocation location) {
  return join_collective(mask, {.intrinsic = intrinsic, .value = word}, location).values[source_lane];
}

/// Applies the integer promotions to `value`, as CUDA's overloads do.
template <class T>
[[gnu::always_inline]] inline auto shuffle_value(Intrinsic intrinsic, unsigned mask, T value, int source_lane,
                                                 SourceLocation location) {
  return unpack_word<decltype(+value)>(
      shuffle_word(intrinsic, mask, pack_word(+value), source_lane & 31, location));
}

/// The calling lane's segment of a warp that is divided into segments of `width` lanes.
struct WarpSegment {
  int lane;
  int first_lane;
  int end_lane;
};

[[gnu::always_inline]] inline WarpSegment get_warp_segment(int width) {
  const int lane = static_cast<int>(get_lane_index());
  return {lane, lane & -width, (lane & -width) + width};
}

struct VoteResult {
  unsigned member_mask;
  unsigned predicate_mask;
};

PLUMBLINE_SIMULATOR_UNINSTRUMENTED VoteResult collect_votes(Intrinsic intrinsic, unsigned mask,
                                                            bool predicate, SourceLocation location) {
  const WarpCollective& collective =
      join_collective(mask, {.intrinsic = intrinsic, .predicate = predicate}, location);
  return {collective.member_mask, collective.predicate_mask};
}

PLUMBLINE_SIMULATOR_UNINSTRUMENTED void synchronize_lanes(unsigned mask, SourceLocation location) {
  join_collective(mask, {.intrinsic = Intrinsic::syncwarp}, location);
}

enum class Reduction { add, min, max, signed_min, signed_max, bit_and, bit_or, bit_xor };
unsigned reduce_lanes(Intrinsic intrinsic, unsigned mask, unsigned value, Reduction reduction,
                      SourceLocation location);

/// The result's predicate_mask has the lanes that passed the same `word` as the caller.
VoteResult match_lanes(Intrinsic intrinsic, unsigned mask, uint64_t word, SourceLocation location);

}  // namespace plumbline_simulator

#define PLUMBLINE_SIMULATOR_INTRINSIC [[gnu::always_inline]] inline
#define PLUMBLINE_SIMULATOR_CALLER plumbline_simulator::SourceLocation location = {}

PLUMBLINE_SIMULATOR_INTRINSIC void __syncthreads(PLUMBLINE_SIMULATOR_CALLER) {
  plumbline_simulator::wait_at_barrier(false, location);
}

PLUMBLINE_SIMULATOR_INTRINSIC int __syncthreads_count(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::wait_at_barrier(predicate != 0, location);
}

PLUMBLINE_SIMULATOR_INTRINSIC int __syncthreads_or(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  return __syncthreads_count(predicate, location) != 0;
}

PLUMBLINE_SIMULATOR_INTRINSIC int __syncthreads_and(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  return __syncthreads_count(predicate == 0, location) == 0;
}

PLUMBLINE_SIMULATOR_INTRINSIC void __syncwarp(unsigned mask = plumbline_simulator::full_warp_mask,
                                              PLUMBLINE_SIMULATOR_CALLER) {
  plumbline_simulator::synchronize_lanes(mask, location);
}

PLUMBLINE_SIMULATOR_INTRINSIC unsigned __activemask(PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::wait_for_convergence(location);
}

PLUMBLINE_SIMULATOR_INTRINSIC unsigned __ballot_sync(unsigned mask, int predicate,
                                                     PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::collect_votes(plumbline_simulator::Intrinsic::ballot, mask, predicate != 0,
                                            location)
      .predicate_mask;
}

PLUMBLINE_SIMULATOR_INTRINSIC int __any_sync(unsigned mask, int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::collect_votes(plumbline_simulator::Intrinsic::any, mask, predicate != 0,
                                            location)
             .predicate_mask != 0;
}

PLUMBLINE_SIMULATOR_INTRINSIC int __all_sync(unsigned mask, int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::collect_votes(plumbline_simulator::Intrinsic::all, mask, predicate == 0,
                                            location)
             .predicate_mask == 0;
}

PLUMBLINE_SIMULATOR_INTRINSIC int __uni_sync(unsigned mask, int predicate, PLUMBLINE_SIMULATOR_CALLER) {
  const auto votes =
      plumbline_simulator::collect_votes(plumbline_simulator::Intrinsic::uni, mask, predicate != 0, location);
  return votes.predicate_mask == 0 || votes.predicate_mask == votes.member_mask;
}

template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC auto __shfl_sync(unsigned mask, T value, int source_lane, int width = warpSize,
                                               PLUMBLINE_SIMULATOR_CALLER) {
  const int first_lane = plumbline_simulator::get_warp_segment(width).first_lane;
  return plumbline_simulator::shuffle_value(plumbline_simulator::Intrinsic::shfl, mask, value,
                                            first_lane | (source_lane & (width - 1)), location);
}

// In these three, a lane whose source is outside its segment receives its own value. The exception is that
// __shfl_xor_sync can read from earlier segments.
template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC auto __shfl_up_sync(unsigned mask, T value, unsigned delta,
                                                  int width = warpSize, PLUMBLINE_SIMULATOR_CALLER) {
  const auto [lane, first_lane, end_lane] = plumbline_simulator::get_warp_segment(width);
  const int source_lane = lane - static_cast<int>(delta & 31U);
  return plumbline_simulator::shuffle_value(plumbline_simulator::Intrinsic::shfl_up, mask, value,
                                            source_lane >= first_lane ? source_lane : lane, location);
}

template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC auto __shfl_down_sync(unsigned mask, T value, unsigned delta,
                                                    int width = warpSize, PLUMBLINE_SIMULATOR_CALLER) {
  const auto [lane, first_lane, end_lane] = plumbline_simulator::get_warp_segment(width);
  const int source_lane = lane + static_cast<int>(delta & 31U);
  return plumbline_simulator::shuffle_value(plumbline_simulator::Intrinsic::shfl_down, mask, value,
                                            source_lane < end_lane ? source_lane : lane, location);
}

template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC auto __shfl_xor_sync(unsigned mask, T value, int lane_mask,
                                                   int width = warpSize, PLUMBLINE_SIMULATOR_CALLER) {
  const auto [lane, first_lane, end_lane] = plumbline_simulator::get_warp_segment(width);
  const int source_lane = lane ^ (lane_mask & 31);
  return plumbline_simulator::shuffle_value(plumbline_simulator::Intrinsic::shfl_xor, mask, value,
                                            source_lane < end_lane ? source_lane : lane, location);
}

template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC unsigned __match_any_sync(unsigned mask, T value, PLUMBLINE_SIMULATOR_CALLER) {
  return plumbline_simulator::match_lanes(plumbline_simulator::Intrinsic::match_any, mask,
                                          plumbline_simulator::pack_word(value), location)
      .predicate_mask;
}

template <class T>
PLUMBLINE_SIMULATOR_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int* is_uniform,
                                                        PLUMBLINE_SIMULATOR_CALLER) {
  const auto matches = plumbline_simulator::match_lanes(plumbline_simulator::Intrinsic::match_all, mask,
                                                        plumbline_simulator::pack_word(value), location);
  *is_uniform = matches.predicate_mask == matches.member_mask;
  return *is_uniform ? mask : 0;
}

#define PLUMBLINE_SIMULATOR_REDUCTION(name, T, reduction)                                                \
  PLUMBLINE_SIMULATOR_INTRINSIC T __reduce_##name##_sync(unsigned mask, T value,                         \
                                                         PLUMBLINE_SIMULATOR_CALLER) {                   \
    return plumbline_simulator::reduce_lanes(plumbline_simulator::Intrinsic::reduce_##name, mask, value, \
                                             plumbline_simulator::Reduction::reduction, location);       \
  }
PLUMBLINE_SIMULATOR_REDUCTION(add, unsigned, add)
PLUMBLINE_SIMULATOR_REDUCTION(add, int, add)
PLUMBLINE_SIMULATOR_REDUCTION(min, unsigned, min)
PLUMBLINE_SIMULATOR_REDUCTION(min, int, signed_min)
PLUMBLINE_SIMULATOR_REDUCTION(max, unsigned, max)
PLUMBLINE_SIMULATOR_REDUCTION(max, int, signed_max)
PLUMBLINE_SIMULATOR_REDUCTION(and, unsigned, bit_and)
PLUMBLINE_SIMULATOR_REDUCTION(or, unsigned, bit_or)
PLUMBLINE_SIMULATOR_REDUCTION(xor, unsigned, bit_xor)
#undef PLUMBLINE_SIMULATOR_REDUCTION

[[noreturn]] PLUMBLINE_SIMULATOR_INTRINSIC void __trap(PLUMBLINE_SIMULATOR_CALLER) {
  plumbline_simulator::report_trap(location);
}
