// Replaces CUB's device-wide sorts and prefix sums. They run as host code, because CUB is not under test.
#pragma once

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "../cuda_runtime.h"

namespace plumbline_simulator {

/// As in CUB, a call with null `storage` only returns the required size in `storage_bytes`.
template <class Work>
cudaError_t run_primitive(const void* storage, size_t& storage_bytes, cudaStream_t stream, const Work& work) {
  if (storage == nullptr) return store_result(&storage_bytes, 1);
  return enqueue_host_work(make_closure(work), stream);
}

/// Maps `key` to an unsigned integer with the same ordering, and returns its bits [first_bit, end_bit).
template <class Key>
uint64_t extract_radix_bits(Key key, int first_bit, int end_bit) {
  constexpr uint64_t sign_bit = uint64_t{1} << (8 * sizeof(Key) - 1);
  uint64_t word = pack_word(key);
  if constexpr (std::is_floating_point_v<Key>) {
    word = key == 0 ? sign_bit : (word & sign_bit) != 0 ? ~word : word | sign_bit;
  } else if constexpr (std::is_signed_v<Key>) {
    word ^= sign_bit;
  }
  return first_bit >= end_bit ? 0 : word << (64 - end_bit) >> (64 - end_bit + first_bit);
}

}  // namespace plumbline_simulator

namespace cub {

template <class T>
struct DoubleBuffer {
  DoubleBuffer() = default;
  DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}

  T* Current() const { return d_buffers[selector]; }
  T* Alternate() const { return d_buffers[selector ^ 1]; }

  T* d_buffers[2] = {};
  int selector = 0;
};

struct DeviceRadixSort {
  template <class Key, class Value, class Count>
  static cudaError_t SortPairs(void* storage, size_t& storage_bytes, const Key* keys, Key* sorted_keys,
                               const Value* values, Value* sorted_values, Count count, int first_bit = 0,
                               int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    return plumbline_simulator::run_primitive(storage, storage_bytes, stream, [=] {
      std::vector<std::pair<uint64_t, size_t>> order(count);
      for (size_t i = 0; i < order.size(); ++i) {
        order[i] = {plumbline_simulator::extract_radix_bits(keys[i], first_bit, end_bit), i};
      }
      std::sort(order.begin(), order.end());
      for (size_t i = 0; i < order.size(); ++i) {
        sorted_keys[i] = keys[order[i].second];
        sorted_values[i] = values[order[i].second];
      }
    });
  }

  template <class Key, class Value, class Count>
  static cudaError_t SortPairs(void* storage, size_t& storage_bytes, DoubleBuffer<Key>& keys,
                               DoubleBuffer<Value>& values, Count count, int first_bit = 0,
                               int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    const cudaError_t status =
        SortPairs(storage, storage_bytes, keys.Current(), keys.Alternate(), values.Current(),
                  values.Alternate(), count, first_bit, end_bit, stream);
    if (storage != nullptr) keys.selector ^= 1, values.selector ^= 1;
    return status;
  }

  template <class Key, class Count>
  static cudaError_t SortKeys(void* storage, size_t& storage_bytes, DoubleBuffer<Key>& keys, Count count,
                              int first_bit = 0, int end_bit = 8 * sizeof(Key),
                              cudaStream_t stream = nullptr) {
    DoubleBuffer<Key> values = keys;
    return SortPairs(storage, storage_bytes, keys, values, count, first_bit, end_bit, stream);
  }

  template <class Key, class Count>
  static cudaError_t SortKeys(void* storage, size_t& storage_bytes, const Key* keys, Key* sorted_keys,
                              Count count, int first_bit = 0, int end_bit = 8 * sizeof(Key),
                              cudaStream_t stream = nullptr) {
    return SortPairs(storage, storage_bytes, keys, sorted_keys, keys, sorted_keys, count, first_bit, end_bit,
                     stream);
  }
};

struct DeviceScan {
  template <class Input, class Output, class Count>
  static cudaError_t ExclusiveSum(void* storage, size_t& storage_bytes, Input input, Output output,
                                  Count count, cudaStream_t stream = nullptr) {
    return plumbline_simulator::run_primitive(storage, storage_bytes, stream, [=] {
      std::exclusive_scan(input, input + count, output, std::remove_cvref_t<decltype(*input)>{});
    });
  }

  template <class Input, class Output, class Count>
  static cudaError_t InclusiveSum(void* storage, size_t& storage_bytes, Input input, Output output,
                                  Count count, cudaStream_t stream = nullptr) {
    return plumbline_simulator::run_primitive(storage, storage_bytes, stream,
                                              [=] { std::inclusive_scan(input, input + count, output); });
  }
};

}  // namespace cub
