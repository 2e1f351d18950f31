// Each kernel has one fault. A comment `CASE: a` or `CASE: b` marks a line that the error message must cite.
#include "harness.cuh"

namespace {

__global__ void omit_barrier(int* words) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;  // missing_barrier: a
  __syncwarp();
  words[threadIdx.x] = tile[(threadIdx.x + 32) % 64];  // missing_barrier: b
}

__global__ void omit_second_barrier(int* words) {
  __shared__ int tile[64];
  for (int iteration = 0; iteration < 2; ++iteration) {
    tile[threadIdx.x] = iteration;  // missing_second_barrier: a
    __syncthreads();
    words[threadIdx.x] += tile[63 - threadIdx.x];  // missing_second_barrier: b
  }
}

__global__ void omit_warp_barrier(int* words) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;  // missing_warp_barrier: a
  const int neighbor = __shfl_xor_sync(full_mask, threadIdx.x, 1);
  words[threadIdx.x] = tile[neighbor];  // missing_warp_barrier: b
}

__global__ void reduce_in_lockstep(int* /*words*/) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = 1;
  __syncthreads();
  for (unsigned step = 16; step > 0; step /= 2) {
    if (threadIdx.x < step)
      sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + step];  // lockstep_reduction: a
  }
}

__global__ void synchronize_half_warp(int* words) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;  // half_warp_barrier: a
  __syncwarp(threadIdx.x % 32 < 16 ? 0xffffU : 0xffff0000U);
  words[threadIdx.x] = tile[threadIdx.x ^ 16U];  // half_warp_barrier: b
}

__global__ void read_partial_sum(int* words) {
  atomicAdd(&words[0], 1);                    // partial_sum_read: a
  if (threadIdx.x == 0) words[1] = words[0];  // partial_sum_read: b
}

__global__ void omit_fence(int* words) {
  if (threadIdx.x != 0) return;
  words[1 + blockIdx.x] = 1;                              // missing_fence: a
  if (atomicAdd(&words[0], 1) == 1) words[3] = words[1];  // missing_fence: b
}

__global__ void update_from_two_blocks(int* words) {
  words[threadIdx.x] += 1;  // inter_block_race: a
}

__global__ void overflow_shared(int* words) {
  __shared__ int tile[63];
  tile[threadIdx.x] = 1;  // shared_overflow: a
  __syncthreads();
  words[threadIdx.x] = tile[0];
}

__global__ void overflow_dynamic_shared(int* /*words*/) {
  extern __shared__ int values[];
  values[threadIdx.x] = 1;  // dynamic_shared_overflow: a
}

__global__ void overflow_global(int* words) {
  words[word_count - 63 + threadIdx.x] = 1;  // global_overflow: a
}

__global__ void fill_words(int* words) {
  words[threadIdx.x] = 1;  // host_pointer: a
}

void pass_host_pointer(int* /*words*/) {
  int host_words[64];
  launch_indirectly(fill_words, 1, 64, host_words);
}

void read_device_memory_on_host(int* words) {
  if (words[3] != 0) launch_indirectly(fill_words, 1, 64, words);  // host_reads_device: a
}

__global__ void read_uninitialized_shared(int* words) {
  __shared__ float masses[64];
  if (threadIdx.x < 60) masses[threadIdx.x] = 1;
  __syncthreads();
  words[threadIdx.x] = masses[threadIdx.x] > 0 ? 1 : 0;  // uninitialized_shared: a
}

__global__ void diverge_at_barrier(int* /*words*/) {
  if (threadIdx.x < 32) __syncthreads();  // divergent_barrier: a
  __syncthreads();                        // divergent_barrier: b
}

__global__ void shuffle_with_wrong_mask(int* words) {
  if (threadIdx.x < 20) words[threadIdx.x] = __shfl_sync(full_mask, 1, 0);  // wrong_mask: a
  __syncthreads();                                                          // wrong_mask: b
}

__global__ void spin_on_unset_flag(int* words) {
  while (atomicAdd(words, 0) == 0) {
  }
}

__global__ void execute_trap(int* /*words*/) {
  asm("trap;");  // trap: a
}

__global__ void wait_for_later_block(int* words) {
  volatile int* const flag = words;
  if (blockIdx.x == 1) *flag = 1;
  while (*flag == 0) __syncthreads();
}

__global__ void execute_unknown_instruction(int* words) {
  asm("bfind.u32 %0, %1;" : "=r"(words[threadIdx.x]) : "r"(5));  // unknown_instruction: a
}

template <void (*Kernel)(int*), int BlockCount = 1>
void launch_case(int* words) {
  Kernel<<<BlockCount, 64, 63 * sizeof(int)>>>(words);
}

constexpr void (*cases[])(int*) = {launch_case<omit_barrier>,
                                   launch_case<omit_second_barrier>,
                                   launch_case<omit_warp_barrier>,
                                   launch_case<reduce_in_lockstep>,
                                   launch_case<synchronize_half_warp>,
                                   launch_case<read_partial_sum>,
                                   launch_case<omit_fence, 2>,
                                   launch_case<update_from_two_blocks, 2>,
                                   launch_case<overflow_shared>,
                                   launch_case<overflow_dynamic_shared>,
                                   launch_case<overflow_global>,
                                   pass_host_pointer,
                                   read_device_memory_on_host,
                                   launch_case<read_uninitialized_shared>,
                                   launch_case<diverge_at_barrier>,
                                   launch_case<shuffle_with_wrong_mask>,
                                   launch_case<spin_on_unset_flag>,
                                   launch_case<execute_trap>,
                                   launch_case<wait_for_later_block, 2>,
                                   launch_case<execute_unknown_instruction>};
static_assert(std::size(cases) == plumbline::test::fault_names.size());

}  // namespace

int plumbline_forces(const plumbline_problem* problem, plumbline_field* /*field*/) {
  return run_case(problem, cases);
}
