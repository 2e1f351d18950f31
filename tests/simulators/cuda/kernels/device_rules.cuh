// Rules for kernels and their launches.
#pragma once

#include <cuda_runtime.h>

template <int Variant>
__global__ void use_large_shared_memory() {}

inline int opt_in_per_instantiation(int* /*words*/, bool is_faulty) {
  constexpr int shared_bytes = 64 << 10;
  cudaFuncSetAttribute(reinterpret_cast<const void*>(use_large_shared_memory<0>),
                       cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  if (is_faulty) {
    use_large_shared_memory<1><<<1, 1, shared_bytes>>>();
  } else {
    use_large_shared_memory<0><<<1, 1, shared_bytes>>>();
  }
  return cudaGetLastError();
}

struct DoublePair {
  double first, second;
};

// A DoublePair has the size of an int4, but needs only half its alignment.
static __global__ void copy_vectors(int* words, int offset) {
  *reinterpret_cast<DoublePair*>(words + 34) = *reinterpret_cast<const DoublePair*>(words + 18);
  *reinterpret_cast<int4*>(words + 64) = *reinterpret_cast<const int4*>(words + offset);
}

inline int align_vector_load(int* words, bool is_faulty) {
  copy_vectors<<<1, 1>>>(words, is_faulty ? 2 : 4);
  return 0;
}

static __global__ void increment_long_word(int* words) {
  atomicAdd(reinterpret_cast<unsigned long long*>(words), 1);
}

inline int align_atomic(int* words, bool is_faulty) {
  increment_long_word<<<1, 1>>>(words + (is_faulty ? 1 : 2));
  return 0;
}

/// One thread of the grid adds to words[0] in block scope. Every block has a counter of its own.
static __global__ void count_in_scopes(int* words, int block_scoped_thread) {
  atomicAdd_block(&words[1 + blockIdx.x], 1);
  if (static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) == block_scoped_thread) {
    atomicCAS_block(words, 0, 1);
  } else {
    atomicAdd(words, 1);
  }
}

inline int scope_first_atomic(int* words, bool is_faulty) {
  count_in_scopes<<<is_faulty ? 2 : 1, 4>>>(words, 0);
  return 0;
}

inline int scope_last_atomic(int* words, bool is_faulty) {
  count_in_scopes<<<2, 4>>>(words, is_faulty ? 7 : -1);
  return 0;
}

// Lanes may execute the same intrinsic in different branches.
static __global__ void shuffle_in_branches(int* words, bool is_faulty) {
  if (threadIdx.x < 16) {
    words[threadIdx.x] = __shfl_up_sync(0xffffffffU, 1, 1);
  } else {
    words[threadIdx.x] = is_faulty ? __shfl_down_sync(0xffffffffU, 2, 1) : __shfl_up_sync(0xffffffffU, 2, 1);
  }
}

inline int match_full_warp_intrinsics(int* words, bool is_faulty) {
  shuffle_in_branches<<<1, 32>>>(words, is_faulty);
  return 0;
}

static __global__ void vote_in_half_warp(int* words, unsigned voter_count) {
  const unsigned mask = threadIdx.x < 16 ? 0xffffU : 0xffff0000U;
  if (threadIdx.x < voter_count) {
    words[threadIdx.x] = __any_sync(mask, 1);
  } else {
    __syncwarp(mask);
  }
}

inline int match_half_warp_intrinsics(int* words, bool is_faulty) {
  vote_in_half_warp<<<1, 32>>>(words, is_faulty ? 15 : 16);
  return 0;
}
