// Body-body and body-cell interactions of a group, evaluated in tiles of 32 sources.
#pragma once

#include "group.cuh"

namespace barnes_hut {

/// Adds m d / r^3 to sum.xyz and m / r to sum.w. The range-safe form takes two more instructions and never
/// computes r^-3, which overflows or underflows long before the term itself does.
template <bool WithPotential, bool IsRangeSafe>
__device__ inline void add_body_term(float4& sum, float3 target, float4 source, float eps2) {
  const float3 d = get_xyz(source) - target;
  const float inverse_r = approximate_rsqrt(dot(d, d, eps2));
  const float mass_over_r = source.w * inverse_r;
  const float3 acceleration = IsRangeSafe
                                  ? add_scaled_vector(mass_over_r * inverse_r, inverse_r * d, get_xyz(sum))
                                  : add_scaled_vector(mass_over_r * (inverse_r * inverse_r), d, get_xyz(sum));
  sum = append_w(acceleration, WithPotential ? sum.w + mass_over_r : 0);
}

/// Adds the second-order Taylor expansion of the softened law. That potential is not harmonic, so the term
/// with tr(S) does not vanish.
template <bool WithPotential>
__device__ inline void add_cell_term(float4& sum, float3 target, const Multipole& cell, float eps2) {
  const auto& [sphere, a, b] = cell;
  const float3 d = get_xyz(sphere) - target;
  const float inverse_r = approximate_rsqrt(dot(d, d, eps2));
  const float inverse_r2 = inverse_r * inverse_r;
  const float inverse_r3 = inverse_r2 * inverse_r;
  const float inverse_r5 = inverse_r3 * inverse_r2;
  const float3 sd{dot({a.x, a.y, a.z}, d), dot({a.y, a.w, b.x}, d), dot({a.z, b.x, b.y}, d)};
  const float radial_moment = dot(d, sd) * inverse_r2;
  const float radial_factor = fmaf(fmaf(radial_moment, 2.5F, -b.z), inverse_r5, b.w * inverse_r3);
  const float potential_sum =
      fmaf(fmaf(radial_moment, 1.5F, -b.z) * inverse_r3, 1.0F / 3, fmaf(b.w, inverse_r, sum.w));
  sum = append_w(add_scaled_vector(radial_factor, d, add_scaled_vector(-inverse_r5, sd, get_xyz(sum))),
                 WithPotential ? potential_sum : 0);
}

/// The shared memory of one warp. A queue is processed as soon as it holds a full tile.
struct WarpStorage {
  float4 tile[3][32];
  int cell_queue[64];  ///< Node indices.
  int body_queue[64];  ///< Sorted body indices.
  unsigned stack[stack_capacity];
};

/// Queues sources and accumulates their field at one group. All lanes of the warp must make every call.
template <bool WithPotential>
class InteractionQueue {
 public:
  __device__ InteractionQueue(const Tree& tree, const Group& group, WarpStorage& storage, bool is_range_safe)
      : tree_(tree),
        group_(group),
        storage_(storage),
        eps2_(tree.frame->get_eps2()),
        is_range_safe_(is_range_safe) {}

  __device__ void enqueue_cell(int node_index, bool is_accepted) {
    const unsigned accepted_mask = __ballot_sync(full_warp_mask, is_accepted);
    if (is_accepted) storage_.cell_queue[cell_count_ + count_lower_lanes(accepted_mask)] = node_index;
    cell_count_ += __popc(accepted_mask);
    if (cell_count_ >= 32) process_cells(32);
  }

  /// Each lane passes a range of bodies. A prefix sum numbers the bodies of all ranges consecutively, and
  /// each lane finds the range that contains its number by binary search.
  __device__ void enqueue_bodies(int first_body, int range_size) {
    if (!__any_sync(full_warp_mask, range_size)) return;
    const int lane = get_lane_index();
    int prefix_sum = range_size;
    for (int step = 1; step < 32; step *= 2) {
      const int lower_sum = __shfl_up_sync(full_warp_mask, prefix_sum, step);
      if (lane >= step) prefix_sum += lower_sum;
    }
    const int total_size = __shfl_sync(full_warp_mask, prefix_sum, 31);
    const int offset = first_body - (prefix_sum - range_size);
    for (int base = 0; base < total_size; base += 32) {
      int source_lane = 0;
      for (int step = 16; step > 0; step /= 2) {
        if (__shfl_sync(full_warp_mask, prefix_sum, source_lane + step - 1) <= base + lane)
          source_lane += step;
      }
      const int body = __shfl_sync(full_warp_mask, offset, source_lane) + base + lane;
      if (base + lane < total_size) storage_.body_queue[body_count_ + lane] = body;
      body_count_ += min(total_size - base, 32);
      if (body_count_ >= 32) process_bodies(32);
    }
  }

  /// Processes the remaining sources, and stores in `sums` the complete sums of the calling lane's targets.
  __device__ void finalize_sums(float4 (&sums)[targets_per_lane]) {
    if (cell_count_ > 0) process_cells(cell_count_);
    if (body_count_ > 0) process_bodies(body_count_);
    for (int t = 0; t < targets_per_lane; ++t) {
      sums[t] = append_w(reduce_lanes<32, lanes_per_group>(get_xyz(sums_[t]), Sum{}),
                         WithPotential ? reduce_lanes<32, lanes_per_group>(sums_[t].w, Sum{}) : 0);
    }
  }

 private:
  __device__ static int get_tile_index(int iteration) {
    return iteration * group_copy_count + get_lane_index() / lanes_per_group;
  }

  __device__ void process_cells(int source_count) {
    const int lane = get_lane_index();
    __syncwarp();
    cell_count_ -= source_count;
    const Multipole lane_cell = lane < source_count
                                    ? tree_.multipoles[storage_.cell_queue[cell_count_ + lane]]
                                    : Multipole{make_padding_body(), {}, {}};
    storage_.tile[0][lane] = lane_cell.sphere;
    storage_.tile[1][lane] = lane_cell.moments_a;
    storage_.tile[2][lane] = lane_cell.moments_b;
    __syncwarp();
#pragma unroll 8
    for (int iteration = 0; iteration < lanes_per_group; ++iteration) {
      const int index = get_tile_index(iteration);
      const Multipole cell{storage_.tile[0][index], storage_.tile[1][index], storage_.tile[2][index]};
      for (int t = 0; t < targets_per_lane; ++t)
        add_cell_term<WithPotential>(sums_[t], group_.positions[t], cell, eps2_);
    }
  }

  __device__ void process_bodies(int source_count) {
    __syncwarp();
    body_count_ -= source_count;
    const int body =
        get_lane_index() < source_count ? storage_.body_queue[body_count_ + get_lane_index()] : -1;
    const float4 lane_source = body >= 0 ? tree_.bodies[body] : make_padding_body();
    storage_.tile[0][get_lane_index()] = lane_source;
    const bool is_target = group_.begin <= body && body < group_.end;
    const bool needs_slow_path =
        __any_sync(full_warp_mask,
                   is_range_safe_ || is_target || (lane_source.w > 0 && lane_source.w < min_fast_path_mass));
    __syncwarp();
    if (needs_slow_path) {
      add_bodies_excluding_self(source_count);
      return;
    }
#pragma unroll 8
    for (int iteration = 0; iteration < lanes_per_group; ++iteration) {
      const float4 source = storage_.tile[0][get_tile_index(iteration)];
      for (int t = 0; t < targets_per_lane; ++t)
        add_body_term<WithPotential, false>(sums_[t], group_.positions[t], source, eps2_);
    }
  }

  __device__ void add_bodies_excluding_self(int source_count) {
#pragma unroll 4
    for (int iteration = 0; get_tile_index(iteration) < source_count; ++iteration) {
      const float4 source = storage_.tile[0][get_tile_index(iteration)];
      const int body = storage_.body_queue[body_count_ + get_tile_index(iteration)];
      for (int t = 0; t < targets_per_lane; ++t) {
        if (body != group_.get_body_index(t))
          add_body_term<WithPotential, true>(sums_[t], group_.positions[t], source, eps2_);
      }
    }
    __syncwarp();
  }

  const Tree& tree_;
  const Group& group_;
  WarpStorage& storage_;
  float eps2_;
  bool is_range_safe_;
  int cell_count_ = 0;
  int body_count_ = 0;
  float4 sums_[targets_per_lane] = {};
};

}  // namespace barnes_hut
