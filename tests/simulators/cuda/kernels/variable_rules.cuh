// Rules for __device__, __constant__, __managed__ and host variables.
#pragma once

#include <cuda_runtime.h>

#include <cstring>

namespace {

__device__ int scale = 1, total;
__constant__ int table[4];
__device__ int samples[4];
__device__ int staged[4];
__device__ __managed__ int managed_value;
int host_value = 1;

__global__ void copy_scale(int* words) { *words = scale; }

// Host code may keep a value in its own copy, as long as it also sets the device's.
int set_device_variable(int* words, bool is_faulty) {
  scale = 3;
  if (!is_faulty) cudaMemcpyToSymbol(scale, &scale, sizeof scale);
  copy_scale<<<1, 1>>>(words);
  return scale - 3;
}

__global__ void copy_table(int* words) { words[threadIdx.x] = table[threadIdx.x]; }

int fill_constant_array(int* words, bool is_faulty) {
  const int values[4] = {1, 2, 3, 4};
  if (is_faulty) {
    std::memcpy(table, values, sizeof values);
  } else {
    cudaMemcpyToSymbol(table, values, sizeof values);
  }
  copy_table<<<1, 4>>>(words);
  return 0;
}

__constant__ int device_limit;
int host_limit;

__host__ __device__ int get_limit() {
#ifdef __CUDA_ARCH__
  return device_limit;
#else
  return host_limit;
#endif
}

__global__ void copy_limit(int* words) { *words = get_limit(); }

int mirror_constant(int* words, bool is_faulty) {
  host_limit = 9;
  if (is_faulty) {
    std::memset(&device_limit, 1, sizeof device_limit);
  } else {
    cudaMemcpyToSymbol(device_limit, &host_limit, sizeof host_limit);
  }
  copy_limit<<<1, 1>>>(words);
  return get_limit() - 9;
}

__global__ void set_total() { total = 5; }

int read_device_variable(int* /*words*/, bool is_faulty) {
  set_total<<<1, 1>>>();
  int value = 0;
  cudaMemcpyFromSymbol(&value, total, sizeof value);
  return (is_faulty ? total : value) - 5;
}

__global__ void copy_word(int* destination, const int* source) { *destination = *source; }

int pass_variable_address(int* words, bool is_faulty) {
  void* address = samples;
  if (!is_faulty) cudaGetSymbolAddress(&address, samples);
  copy_word<<<1, 1>>>(words, static_cast<int*>(address) + 1);
  return 0;
}

int pass_host_variable(int* words, bool is_faulty) {
  managed_value = 2;
  copy_word<<<1, 1>>>(words, is_faulty ? &host_value : &managed_value);
  return 0;
}

// A pointer of any type other than `const void*` is itself taken as the symbol.
int name_symbol_by_address(int* /*words*/, bool is_faulty) {
  int value = 7;
  if (is_faulty) return cudaMemcpyToSymbol(&total, &value, sizeof value);
  cudaMemcpyToSymbol(static_cast<const void*>(&total), &value, sizeof value);
  value = 0;
  cudaMemcpyFromSymbol(&value, total, sizeof value);
  return value - 7;
}

int copy_to_variable_address(int* /*words*/, bool is_faulty) {
  void* address = staged;
  if (!is_faulty) cudaGetSymbolAddress(&address, staged);
  return cudaMemcpy(address, &host_value, sizeof host_value, cudaMemcpyHostToDevice);
}

}  // namespace
