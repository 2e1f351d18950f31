// Replaces CUDA's header of the same name when a kernel is compiled for the simulator; see docs/cuda.md.
#pragma once

// nvcc makes these visible in every source. <math.h> also brings the float overloads into the global scope.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <initializer_list>
#include <new>

#include "plumbline_simulator/api.hpp"
#include "plumbline_simulator/atomics.hpp"
#include "plumbline_simulator/collectives.hpp"
#include "plumbline_simulator/launch.hpp"
#include "plumbline_simulator/math.hpp"
#include "plumbline_simulator/shared_memory.hpp"
#include "plumbline_simulator/variables.hpp"
#include "plumbline_simulator/vectors.hpp"

#define PLUMBLINE_CUDA_MODEL 1
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#endif

// __global__, __shared__ and __noinline__ are not macros: the translator rewrites them.
// The translator reads and removes these attributes. In files that it does not translate, GCC ignores them.
#define __host__ __attribute__((plumbline_host))
#define __device__ __attribute__((plumbline_device))
#define __constant__ __attribute__((plumbline_constant))
#define __managed__ __attribute__((plumbline_managed))
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) static_cast<void>(0)

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_NAN __builtin_nan("")
#define CUDART_PI_F 3.141592654F
#define CUDART_PI 3.1415926535897931
