// Correct kernels that check their own results. They must pass both on a GPU and in the simulator.
#include <cooperative_groups.h>

#include <cub/cub.cuh>
#include <vector>

#include "harness.cuh"

namespace {

__device__ int first_failed_line;
int host_failed_line;

#define EXPECT(condition) atomicCAS(&first_failed_line, 0, (condition) ? 0 : __LINE__)
#define EXPECT_ON_HOST(condition) host_failed_line = (condition) ? host_failed_line : __LINE__

int read_word(const int* word) {
  int value = 0;
  cudaMemcpy(&value, word, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

__global__ void test_shuffles(int*) {
  const int lane = threadIdx.x % warpSize;
  EXPECT(__shfl_sync(full_mask, lane, lane + 1) == (lane + 1) % 32);
  EXPECT(__shfl_sync(full_mask, 0.1 * lane, 3, 8) == 0.1 * (lane - lane % 8 + 3));
  EXPECT(__shfl_up_sync(full_mask, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  EXPECT(__shfl_down_sync(full_mask, lane, 5) == (lane > 26 ? lane : lane + 5));
  EXPECT(__shfl_xor_sync(full_mask, lane, 8, 8) == (lane % 16 < 8 ? lane : lane - 8));
}

__global__ void test_votes(int*) {
  const int lane = threadIdx.x % warpSize;
  EXPECT(__ballot_sync(full_mask, lane % 2) == 0xaaaaaaaaU);
  EXPECT(__any_sync(full_mask, lane == 7) && !__all_sync(full_mask, lane != 7));
  EXPECT(__match_any_sync(full_mask, lane / 16) == (lane < 16 ? 0xffffU : 0xffff0000U));
  EXPECT(__reduce_add_sync(full_mask, lane) == 496 && __reduce_min_sync(full_mask, lane - 4) == -4);
  EXPECT(__syncthreads_count(lane == 0) == 2);
}

__global__ void test_partial_masks(int*) {
  __shared__ int values[32];
  const int lane = threadIdx.x;
  const unsigned quarter_mask = 0xffU << (lane / 8 * 8);
  for (int iteration = 0; iteration <= lane / 8; ++iteration) {
    values[lane] = lane + iteration;
    __syncwarp(quarter_mask);
    EXPECT(values[lane ^ 1] == (lane ^ 1) + iteration);
    EXPECT(__shfl_xor_sync(quarter_mask, lane, 7) == (lane ^ 7));
    __syncwarp(quarter_mask);
  }
  if (lane % 2 == 0) EXPECT((__activemask() & 0xaaaaaaaaU) == 0);
}

__global__ void test_early_exit(int*) {
  __shared__ int values[40];
  if (threadIdx.x >= 40) return;
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  EXPECT(values[39 - threadIdx.x] + threadIdx.x == 39);
  EXPECT(__ballot_sync(full_mask, 1) == (threadIdx.x < 32 ? full_mask : 0xffU));
}

__global__ void apply_atomics(int* words) {
  atomicAdd(&words[0], 1);
  int observed = words[1];
  for (int assumed = -1; assumed != observed;) {
    assumed = observed;
    observed = atomicCAS(&words[1], assumed, assumed + 2);
  }
  if (static_cast<int>(threadIdx.x) > words[2]) atomicMax(&words[2], threadIdx.x);
}

void test_atomics(int* words) {
  apply_atomics<<<3, 64>>>(words);
  EXPECT_ON_HOST(read_word(words) == 192 && read_word(words + 1) == 384 && read_word(words + 2) == 63);
}

__global__ void test_last_block_reduction(int* words) {
  __shared__ bool is_last;
  words[1 + blockIdx.x * 64 + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(&words[0], 1) == 2;
    __threadfence();
  }
  __syncthreads();
  if (is_last) EXPECT(words[1 + threadIdx.x] + words[65 + threadIdx.x] + words[129 + threadIdx.x] == 3);
}

__global__ void test_same_value_writes(int* words) {
  __shared__ double value;
  value = 0.1;
  words[0] = 5;
  EXPECT(value == 0.1);
}

__global__ void test_discarded_loads(int* words) {
  __shared__ int values[64];
  if (threadIdx.x < 10) values[threadIdx.x] = 1;
  __syncthreads();
  words[threadIdx.x] += values[threadIdx.x] * (threadIdx.x < 10 + words[255]);
  EXPECT(words[threadIdx.x] == (threadIdx.x < 10));
}

__global__ void test_adjacent_bytes(int* words) {
  reinterpret_cast<char*>(words)[threadIdx.x] = 1 + threadIdx.x;
}

template <class A, class B>
struct Pair {
  A first;
  B second;
};
__shared__ int namespace_scope_value;

template <class T>
__global__ void test_shared_declarations() {
  extern __shared__ __align__(16) unsigned char bytes[];
  static volatile __shared__ T matrix[2][3], scalar;
  Pair<T, char> __shared__ pair;
  __shared__ struct {
    int a, b;
  } unnamed;
  if (threadIdx.x == 0) {
    matrix[1][2] = 1, scalar = 2, pair = {3, '{'}, unnamed.b = 4, bytes[99] = 5, namespace_scope_value = 6;
  }
  __syncthreads();
  EXPECT(matrix[1][2] + scalar + pair.first + unnamed.b + bytes[99] + namespace_scope_value == 21 &&
         sizeof matrix == 6 * sizeof(T));
}

__global__ void test_wait_for_later_warp(int* words) {
  volatile int* const flag = words;
  if (threadIdx.x == 32) {
    words[1] = 7;
    __threadfence_block();
    *flag = 1;
  }
  if (threadIdx.x != 0) return;
  while (*flag == 0) {
  }
  __threadfence_block();
  EXPECT(words[1] == 7);
}

__global__ void test_device_heap(int*) {
  __shared__ int* heap;
  if (threadIdx.x == 0) heap = new int[64];
  __syncthreads();
  heap[threadIdx.x] = threadIdx.x;
  __syncthreads();
  EXPECT(heap[63] == 63);
  __syncthreads();
  if (threadIdx.x == 0) delete[] heap;
}

__global__ void test_cooperative_groups(int*) {
  const auto block = cooperative_groups::this_thread_block();
  const auto tile = cooperative_groups::tiled_partition<8>(block);
  cooperative_groups::sync(block);
  EXPECT(tile.shfl(make_float2(0, block.thread_rank()), 1).y == (block.thread_rank() & ~7U) + 1);
  EXPECT(tile.ballot(tile.thread_rank() == 2) == 4);
}

__global__ void test_approximate_rsqrt(int*) {
  const double square = 1 + 0.0471 * threadIdx.x;
  double seed = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(square));
  const double error = fabs(seed * sqrt(square) - 1);
  EXPECT(error < 0x1p-19 && __double2loint(seed) == 0);
  EXPECT(__syncthreads_or(error > 0x1p-22));
  float inverse_root = 0;
  unsigned lane = 0;
  asm volatile("rsqrt.approx.ftz.f32 %0, %2;\n\tmov.u32 %1, %%laneid;"
               : "=f"(inverse_root), "=r"(lane)
               : "f"(1e-40F));
  EXPECT(isinf(inverse_root) && lane == threadIdx.x % 32);
}

__global__ void add_to_word(int* words, int amount = 1) { *words += amount; }

void test_graphs(int* words) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add_to_word<<<1, 1, 0, stream>>>(words, 10);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  for (int replay = 0; replay < 3; ++replay) cudaGraphLaunch(executable, stream);
  EXPECT_ON_HOST(read_word(words) == 30);
  cudaGraphExecDestroy(executable);
  cudaStreamDestroy(stream);
}

void test_runtime_errors(int* words) {
  add_to_word<<<1, 1025>>>(words);
  EXPECT_ON_HOST(cudaGetLastError() != cudaSuccess);
  EXPECT_ON_HOST(cudaGetLastError() == cudaSuccess);
  add_to_word<<<1, 1, 49 * 1024>>>(words);
  EXPECT_ON_HOST(cudaGetLastError() != cudaSuccess && read_word(words) == 0);
  EXPECT_ON_HOST(cudaMemset(words, 0, 1 << 30) == cudaErrorInvalidValue && cudaGetLastError() != cudaSuccess);
}

void test_radix_sort(int* words) {
  const std::vector<int> keys_and_values{3, -1, 3, 2, 0, 1, 2, 3};
  cudaMemcpy(words, keys_and_values.data(), 8 * sizeof(int), cudaMemcpyHostToDevice);
  std::size_t bytes = 0;
  void* storage = nullptr;
  cub::DeviceRadixSort::SortPairs(storage, bytes, words, words + 8, words + 4, words + 12, 4);
  cudaMalloc(&storage, bytes);
  cub::DeviceRadixSort::SortPairs(storage, bytes, words, words + 8, words + 4, words + 12, 4);
  EXPECT_ON_HOST(read_word(words + 8) == -1 && read_word(words + 13) == 3 && read_word(words + 15) == 2);
  cudaFree(storage);
}

template <int Amount, class T>
__global__ void __launch_bounds__(64) count_threads(T* words, const int* unused) {
  words += unused == nullptr ? 0 : 1;
  atomicAdd(words, Amount * (threadIdx.y == 1 && blockIdx.z == 2));
}

#define LAUNCH_SINGLE_THREAD(kernel) kernel<<<1, 1>>>

void test_launch_forms(int* words) {
  // NOLINTNEXTLINE(readability-identifier-naming): host code often shadows CUDA's names.
  const dim3 gridDim(1, 1, 3);
  count_threads<(2 > 1) + 1><<<gridDim, dim3(8 >> 1, 2)>>>(words, {});
  LAUNCH_SINGLE_THREAD(add_to_word)(words);
  words != nullptr ? add_to_word<<<1, 1>>>(words, 100) : add_to_word<<<1, 1>>>(words, 200);
  EXPECT_ON_HOST(read_word(words) == 109);
}

template <void (*Kernel)(int*), int ThreadCount = 64, int BlockCount = 1>
void launch_case(int* words) {
  launch_indirectly(Kernel, BlockCount, ThreadCount, words);
}

constexpr void (*cases[])(int*) = {launch_case<test_shuffles>,
                                   launch_case<test_votes>,
                                   launch_case<test_partial_masks, 32>,
                                   launch_case<test_early_exit, 128>,
                                   test_atomics,
                                   launch_case<test_last_block_reduction, 64, 3>,
                                   launch_case<test_same_value_writes, 64, 2>,
                                   launch_case<test_discarded_loads>,
                                   launch_case<test_adjacent_bytes>,
                                   [](int*) { test_shared_declarations<double><<<2, 64, 100>>>(); },
                                   launch_case<test_wait_for_later_warp>,
                                   launch_case<test_device_heap, 64, 2>,
                                   launch_case<test_cooperative_groups>,
                                   launch_case<test_approximate_rsqrt>,
                                   test_graphs,
                                   test_runtime_errors,
                                   test_radix_sort,
                                   test_launch_forms};
static_assert(std::size(cases) == plumbline::test::idiom_names.size());

}  // namespace

/// If an expectation fails, returns its line number.
int plumbline_forces(const plumbline_problem* problem, plumbline_field* /*field*/) {
  if (const int status = run_case(problem, cases)) return status;
  int line = 0;
  cudaMemcpyFromSymbol(&line, first_failed_line, sizeof line);
  return line != 0 ? line : host_failed_line;
}
