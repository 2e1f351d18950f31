// A stable sort of (key, body index) pairs.
#pragma once

#include <cstddef>
#include <cub/device/device_radix_sort.cuh>

#include "../common/cuda_host.cuh"
#include "keys.cuh"

namespace barnes_hut {

/// Both arrays are double-buffered. After a sort, Current() is the buffer that holds the result.
struct KeyBuffers {
  cub::DoubleBuffer<Key> keys;
  cub::DoubleBuffer<int> permutation;
};

class KeySorter {
 public:
  KeyBuffers allocate_buffers(int key_count) {
    key_count_ = key_count;
    KeyBuffers buffers{{keys_[0].reserve(key_count), keys_[1].reserve(key_count)},
                       {permutation_[0].reserve(key_count), permutation_[1].reserve(key_count)}};
    temporary_storage_bytes_ = 0;
    run_radix_sort(nullptr, buffers, 8 * sizeof(Key), nullptr);
    temporary_storage_.reserve(temporary_storage_bytes_);
    return buffers;
  }

  /// Requires every key to be less than 2^bit_count.
  void sort_keys(KeyBuffers& buffers, int bit_count, cudaStream_t stream) {
    run_radix_sort(temporary_storage_.data(), buffers, bit_count, stream);
  }

 private:
  /// If `temporary_storage` is null, CUB only computes temporary_storage_bytes_.
  void run_radix_sort(void* temporary_storage, KeyBuffers& buffers, int bit_count, cudaStream_t stream) {
    plumbline::cuda::check_status(
        cub::DeviceRadixSort::SortPairs(temporary_storage, temporary_storage_bytes_, buffers.keys,
                                        buffers.permutation, key_count_, 0, bit_count, stream),
        "cub::DeviceRadixSort::SortPairs");
  }

  plumbline::cuda::DeviceBuffer<Key> keys_[2];
  plumbline::cuda::DeviceBuffer<int> permutation_[2];
  plumbline::cuda::DeviceBuffer<char> temporary_storage_;
  std::size_t temporary_storage_bytes_ = 0;
  int key_count_ = 0;
};

}  // namespace barnes_hut
