// Direct summation that evaluates each unordered pair once, using Newton's third law. Each lane keeps several
// targets in registers. A warp stages 32 sources in shared memory and rotates them through its lanes, passing
// the accumulated reaction on each source along by shuffles.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "rsqrt.cuh"
#include "schedule.cuh"

namespace plumbline::tiled {

template <class Real>
struct alignas(16) Body {
  Real x, y, z, mass;
};

/// A vector load puts adjacent floats in alternating register banks. With the mass first, a coordinate of a
/// Source and the same coordinate of a Body are in different banks, so a subtraction reads both in one cycle.
template <class Real>
struct alignas(16) Source {
  Real mass, x, y, z;
};

/// The compile-time parameters of the pair loop. `RsqrtPolicy` is one of the types in rsqrt.cuh.
template <class RsqrtPolicy, int TargetsPerLane, int UnrollFactor, bool WithPotential>
struct KernelConfig {
  using Rsqrt = RsqrtPolicy;
  using Real = typename Rsqrt::Real;
  static constexpr int targets_per_lane = TargetsPerLane;
  static constexpr int unroll_factor = UnrollFactor;  ///< Applies to the loop over sources.
  static constexpr int row_size = TargetsPerLane * warp_size;
  static constexpr bool with_potential = WithPotential;
  static constexpr int component_count = WithPotential ? 4 : 3;

  /// Three components of the acceleration, then the potential. G is not yet applied.
  struct Sums {
    Real components[component_count];
  };

  /// The targets of one lane: the bodies with indices first_index, first_index + 32, ...
  struct LaneTargets {
    int first_index;
    Body<Real> bodies[TargetsPerLane];
    Sums sums[TargetsPerLane];
  };
};

constexpr unsigned full_warp_mask = 0xffffffffU;

__device__ __forceinline__ int get_lane_index() { return static_cast<int>(threadIdx.x) % warp_size; }

/// Returns the warp's index in its block. The shuffle proves to the compiler that the result is warp-uniform,
/// so it omits the divergence checks from the loops.
__device__ __forceinline__ int get_warp_index() {
  return __shfl_sync(full_warp_mask, static_cast<int>(threadIdx.x) / warp_size, 0);
}

/// Adds the source's field at the target to `action`, and the target's field at the source to `reaction`.
/// An inactive pair may be a self pair with r = 0, so its inverse powers are replaced by 0, not multiplied.
template <class Config, class Real = typename Config::Real>
__device__ __forceinline__ void accumulate_pair(const Body<Real>& target, typename Config::Sums& action,
                                                const Source<Real>& source, typename Config::Sums& reaction,
                                                Real eps2, bool is_active) {
  const Real offset[3] = {source.x - target.x, source.y - target.y, source.z - target.z};
  const Real r2 = fma(offset[2], offset[2], fma(offset[1], offset[1], fma(offset[0], offset[0], eps2)));
  const InversePowers<Real> unmasked_powers = Config::Rsqrt::compute_inverse_powers(r2);
  const InversePowers<Real> powers = is_active ? unmasked_powers : InversePowers<Real>{};
  const Real action_factor = source.mass * powers.inverse_r3;
  const Real reaction_factor = target.mass * powers.inverse_r3;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis)
    action.components[axis] = fma(action_factor, offset[axis], action.components[axis]);
#pragma unroll
  for (int axis = 0; axis < 3; ++axis)
    reaction.components[axis] = fma(-reaction_factor, offset[axis], reaction.components[axis]);
  if constexpr (Config::with_potential) {
    action.components[3] = fma(-source.mass, powers.inverse_r, action.components[3]);
    reaction.components[3] = fma(-target.mass, powers.inverse_r, reaction.components[3]);
  }
}

/// Accumulates the pairs between the warp's targets and the 32 sources that start at index `source_begin`.
/// `ring` holds the sources twice, so its index needs no modulo. After 32 rotations each reaction is back in
/// its original lane. Self pairs, duplicate pairs and indices >= body_count occur only for sources within
/// the row, so only the IsDiagonal variant tests indices.
template <class Config, bool IsDiagonal, class Real = typename Config::Real>
__device__ __forceinline__ void accumulate_warp_tile(typename Config::LaneTargets& targets,
                                                     const Source<Real>* ring, int source_begin,
                                                     typename Config::Sums& reaction, int body_count,
                                                     Real eps2) {
  [[maybe_unused]] constexpr int unroll_factor = IsDiagonal ? 1 : Config::unroll_factor;
#pragma unroll unroll_factor
  for (int rotation = 0; rotation < warp_size; ++rotation) {
    const Source<Real> source = ring[get_lane_index() + rotation];
    const int j = source_begin + (get_lane_index() + rotation) % warp_size;
#pragma unroll
    for (int t = 0; t < Config::targets_per_lane; ++t) {
      const int i = targets.first_index + t * warp_size;
      accumulate_pair<Config>(targets.bodies[t], targets.sums[t], source, reaction, eps2,
                              !IsDiagonal || (j < i && i < body_count));
    }
#pragma unroll
    for (Real& sum : reaction.components) sum = __shfl_sync(full_warp_mask, sum, get_lane_index() + 1);
  }
}

/// Loads the calling lane's targets from the row that starts at `row_begin`. Indices >= body_count get a
/// massless copy of the last body, whose position differs from that of every source in an earlier row.
template <class Config, class Real = typename Config::Real>
__device__ __forceinline__ typename Config::LaneTargets load_targets(const Body<Real>* bodies, int row_begin,
                                                                     int body_count) {
  typename Config::LaneTargets targets{row_begin + get_lane_index(), {}, {}};
#pragma unroll
  for (int t = 0; t < Config::targets_per_lane; ++t) {
    const int i = targets.first_index + t * warp_size;
    targets.bodies[t] = bodies[min(i, body_count - 1)];
    if (i >= body_count) targets.bodies[t].mass = 0;
  }
  return targets;
}

/// Accumulates the task's tiles and stores the reactions. Each warp processes 32 sources of every tile.
template <class Config, class Real = typename Config::Real>
__device__ __forceinline__ void accumulate_tiles(typename Config::LaneTargets& targets,
                                                 const Body<Real>* bodies, Real* partial_sums,
                                                 const Schedule& schedule, const Task& task, int warp,
                                                 Real eps2) {
  __shared__ Source<Real> rings[warps_per_block][2 * warp_size];
  Source<Real>* const ring = rings[warp];
  const std::size_t stride = schedule.get_stride();
  Real* const reactions = partial_sums + task.reaction_buffer * Config::component_count * stride;
#pragma unroll 1
  for (int source_begin = task.first_tile * tile_size + warp * warp_size; source_begin < task.row_end;
       source_begin += schedule.team_size * tile_size) {
    const int j = source_begin + get_lane_index();
    const Body<Real> body = bodies[min(j, schedule.body_count - 1)];
    ring[get_lane_index()] = ring[get_lane_index() + warp_size] = {body.mass, body.x, body.y, body.z};
    typename Config::Sums reaction;
#pragma unroll
    for (int c = 0; c < Config::component_count; ++c)
      reaction.components[c] = task.has_previous_sums ? reactions[c * stride + j] : 0;
    __syncwarp();
    if (source_begin < task.row_begin) {
      accumulate_warp_tile<Config, false>(targets, ring, source_begin, reaction, schedule.body_count, eps2);
    } else {
      accumulate_warp_tile<Config, true>(targets, ring, source_begin, reaction, schedule.body_count, eps2);
    }
    __syncwarp();
#pragma unroll
    for (int c = 0; c < Config::component_count; ++c) reactions[c * stride + j] = reaction.components[c];
  }
}

/// Reduces the action sums over the block's warps. `row_sums` points to the row's first entry in a buffer.
template <class Config, class Real = typename Config::Real>
__device__ __forceinline__ void store_actions(const typename Config::LaneTargets& targets, int warp,
                                              Real* row_sums, std::size_t stride) {
  __shared__ Real warp_sums[warps_per_block][Config::row_size];
#pragma unroll
  for (int c = 0; c < Config::component_count; ++c) {
#pragma unroll
    for (int t = 0; t < Config::targets_per_lane; ++t)
      warp_sums[warp][t * warp_size + get_lane_index()] = targets.sums[t].components[c];
    __syncthreads();
    for (int i = static_cast<int>(threadIdx.x); i < Config::row_size; i += tile_size) {
      Real sum = warp_sums[0][i];
#pragma unroll
      for (int w = 1; w < warps_per_block; ++w) sum += warp_sums[w][i];
      row_sums[c * stride + i] = sum;
    }
    __syncthreads();
  }
}

/// Fills `partial_sums`. Requires blocks of tile_size threads in a grid of team_size x team_count.
template <class Config, class Real = typename Config::Real>
__device__ __forceinline__ void sum_pairs(const Body<Real>* bodies, Real* partial_sums, int body_count,
                                          Real eps2) {
  const Schedule schedule{body_count, Config::row_size, static_cast<int>(gridDim.y),
                          static_cast<int>(gridDim.x)};
  const std::size_t stride = schedule.get_stride();
  const int warp = get_warp_index();
  for (int round = 0;; ++round) {
    const Task task = schedule.get_task(static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.x), round);
    if (task.row_begin < 0) return;
    if (task.first_tile * tile_size >= task.row_end) continue;
    typename Config::LaneTargets targets = load_targets<Config>(bodies, task.row_begin, body_count);
    accumulate_tiles<Config>(targets, bodies, partial_sums, schedule, task, warp, eps2);
    store_actions<Config>(targets, warp,
                          partial_sums + task.first_tile * Config::component_count * stride + task.row_begin,
                          stride);
  }
}

/// Returns one component of the field at `body`: the sum of its entries in `partial_sums`, multiplied by g.
template <class Rsqrt, class Real = typename Rsqrt::Real>
__device__ __forceinline__ Real reduce_partial_sums(const Real* partial_sums, const Schedule& schedule,
                                                    int component_count, int body, int component, Real g) {
  // At small N this loop is latency-bound, so a batch of loads is issued before the first addition.
  constexpr int batch_size = 36;
  const std::size_t stride = schedule.get_stride();
  const Real* const entries = partial_sums + component * stride + body;
  const int action_count = schedule.count_action_buffers(body);
  const int term_count = action_count + schedule.count_reaction_buffers(body);
  Real sum = 0;
  for (int batch_begin = 0; batch_begin < term_count; batch_begin += batch_size) {
    Real terms[batch_size];
#pragma unroll
    for (int k = 0; k < batch_size; ++k) {
      const int index = batch_begin + k;
      const int buffer = index < action_count ? index : index - action_count + schedule.team_size;
      terms[k] = index < term_count ? entries[buffer * component_count * stride] : 0;
    }
#pragma unroll
    for (const Real term : terms) sum += term;
  }
  return Rsqrt::scale_sum(sum, g);
}

}  // namespace plumbline::tiled
