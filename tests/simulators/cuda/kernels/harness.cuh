#pragma once

#include <cuda_runtime.h>
#include <plumbline/kernel.h>

#include <cstddef>
#include <memory>

#include "cases.hpp"

constexpr unsigned full_mask = 0xffffffffU;
constexpr int word_count = 256;

/// Runs cases[theta] on `word_count` zeroed words of device memory. Like many real plugins it catches all
/// exceptions, which must not suppress the simulator's faults.
template <std::size_t Count>
int run_case(const plumbline_problem* problem, void (*const (&cases)[Count])(int*)) {
  int* words = nullptr;
  cudaMalloc(&words, word_count * sizeof(int));
  const std::unique_ptr<void, cudaError_t (*)(void*)> owner(words, cudaFree);
  cudaMemset(words, 0, word_count * sizeof(int));
  try {
    cases[static_cast<std::size_t>(problem->theta)](words);
  } catch (...) {
    return -1;
  }
  return cudaDeviceSynchronize();
}

/// Tests the translation of a launch that is in a header and uses a function pointer.
inline void launch_indirectly(void (*kernel)(int*), int block_count, int thread_count, int* words) {
  kernel<<<block_count, thread_count>>>(words);
}
