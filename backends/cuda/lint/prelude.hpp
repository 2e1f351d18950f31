// Lets clang-tidy parse CUDA sources without the toolkit. It uses the simulator's headers, and Clang's
// attributes for the keywords that the translator would rewrite.
#pragma once

// These headers redeclare or override host-only functions, so they must precede the pragma below.
#include <exception>
#include <new>
#include <optional>
#define __CLANG_CUDA_WRAPPERS_NEW
__attribute__((device)) void* operator new[](std::size_t);
__attribute__((device)) void operator delete[](void*) noexcept;

// Makes every function callable from kernels, as in the simulator. The region is deliberately never closed.
#pragma clang force_cuda_host_device begin

#include <cuda_runtime.h>

#undef __host__
#undef __device__
#undef __constant__
#undef __managed__
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
