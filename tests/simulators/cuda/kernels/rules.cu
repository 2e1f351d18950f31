// Each case obeys one rule of CUDA, or violates it if its `is_faulty` is true. It returns a CUDA status.
#include <cuda_runtime.h>
#include <plumbline/kernel.h>

#include "capture_rules.cuh"
#include "device_rules.cuh"
#include "rule_cases.hpp"
#include "stream_rules.cuh"
#include "variable_rules.cuh"

namespace {

#define GET_FUNCTION(name, ...) name,
constexpr int (*cases[])(int*, bool) = {PLUMBLINE_RULE_CASES(GET_FUNCTION)};

}  // namespace

/// theta is the index of the case, and a nonzero eps2 selects its faulty form.
int plumbline_forces(const plumbline_problem* problem, plumbline_field* /*field*/) {
  constexpr std::size_t byte_count = 1024;
  int* words = nullptr;
  cudaMalloc(&words, byte_count);
  cudaMemset(words, 0, byte_count);
  cudaDeviceSynchronize();
  const int status = cases[static_cast<std::size_t>(problem->theta)](words, problem->eps2 != 0);
  cudaFree(words);
  return status != 0 ? status : cudaGetLastError();
}
