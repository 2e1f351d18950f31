// The pair loop of cuda-tiled with storage, differences and sums in double, and the reciprocal square root in
// float. The manifest launches both kernels; ../cuda-tiled/schedule.cuh explains its grid and buffer sizes.
#include <cuda_runtime.h>

#include <cstddef>

#include "../cuda-tiled/pairs.cuh"

namespace tiled = plumbline::tiled;

using MixedConfig = tiled::KernelConfig<tiled::FloatRsqrt<double>, 8, 1, false>;

__global__ __launch_bounds__(tiled::tile_size,
                             2) void compute_partial_sums(const tiled::Body<double>* __restrict__ bodies,
                                                          double* __restrict__ partial_sums, int body_count,
                                                          double eps2) {
  tiled::sum_pairs<MixedConfig>(bodies, partial_sums, body_count, eps2);
}

/// Reduces `partial_sums` to one acceleration component per thread. blockIdx.y is the coordinate axis.
__global__ void store_accelerations(const double* __restrict__ partial_sums, int body_count, int team_count,
                                    int team_size, double g, double* __restrict__ accelerations) {
  const int body = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int axis = static_cast<int>(blockIdx.y);
  if (body >= body_count) return;
  const tiled::Schedule schedule{body_count, MixedConfig::row_size, team_count, team_size};
  accelerations[std::size_t{3} * body + axis] =
      tiled::reduce_partial_sums<MixedConfig::Rsqrt>(partial_sums, schedule, 3, body, axis, g);
}
