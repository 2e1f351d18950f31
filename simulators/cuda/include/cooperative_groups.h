// The subset of cooperative groups that needs no synchronization between blocks.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

struct thread_block {
  static void sync(PLUMBLINE_SIMULATOR_CALLER) { __syncthreads(location); }
  static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

struct grid_group {
  static void sync(PLUMBLINE_SIMULATOR_CALLER) {
    plumbline_simulator::report_unsupported_feature("grid-wide barriers", location);
  }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned long long size() { return num_blocks() * thread_block::size(); }
  static unsigned long long num_threads() { return size(); }
};

template <unsigned Size, class Parent = void>
class thread_block_tile {
 public:
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }

  static void sync(PLUMBLINE_SIMULATOR_CALLER) { __syncwarp(get_mask(), location); }
  static int any(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
    return __any_sync(get_mask(), predicate, location);
  }
  static int all(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
    return __all_sync(get_mask(), predicate, location);
  }
  static unsigned ballot(int predicate, PLUMBLINE_SIMULATOR_CALLER) {
    return __ballot_sync(get_mask(), predicate, location) >> get_first_lane();
  }

  template <class T>
  static T shfl(T value, int source_lane, PLUMBLINE_SIMULATOR_CALLER) {
    return shuffle_each_word(
        value, [=](unsigned word) { return __shfl_sync(get_mask(), word, source_lane, Size, location); });
  }
  template <class T>
  static T shfl_up(T value, unsigned delta, PLUMBLINE_SIMULATOR_CALLER) {
    return shuffle_each_word(
        value, [=](unsigned word) { return __shfl_up_sync(get_mask(), word, delta, Size, location); });
  }
  template <class T>
  static T shfl_down(T value, unsigned delta, PLUMBLINE_SIMULATOR_CALLER) {
    return shuffle_each_word(
        value, [=](unsigned word) { return __shfl_down_sync(get_mask(), word, delta, Size, location); });
  }
  template <class T>
  static T shfl_xor(T value, int lane_mask, PLUMBLINE_SIMULATOR_CALLER) {
    return shuffle_each_word(
        value, [=](unsigned word) { return __shfl_xor_sync(get_mask(), word, lane_mask, Size, location); });
  }

 private:
  static unsigned get_first_lane() { return plumbline_simulator::get_lane_index() / Size * Size; }

  static unsigned get_mask() {
    if constexpr (Size > warpSize) {
      plumbline_simulator::report_unsupported_feature("tiles of more than 32 threads");
    } else {
      return plumbline_simulator::full_warp_mask >> (warpSize - Size) << get_first_lane();
    }
  }

  template <class T, class Shuffle>
  static T shuffle_each_word(T value, Shuffle shuffle) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (unsigned& word : words) word = shuffle(word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
  }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }

template <unsigned Size, class Parent>
thread_block_tile<Size> tiled_partition(const Parent&) {
  return {};
}

template <class Group>
void sync(const Group& group, PLUMBLINE_SIMULATOR_CALLER) {
  group.sync(location);
}

}  // namespace cooperative_groups
