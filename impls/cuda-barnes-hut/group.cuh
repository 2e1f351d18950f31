// Groups of consecutive targets that traverse the tree together, and the estimate of their acceleration.
#pragma once

#include "traverse.cuh"

namespace barnes_hut {

// A lane holds two targets, so each source read from shared memory is used twice. Both half-warps hold the
// same targets, and each processes half of the sources.
constexpr int group_size = 32;
constexpr int targets_per_lane = 2;
constexpr int lanes_per_group = group_size / targets_per_lane;
constexpr int group_copy_count = 32 / lanes_per_group;

struct Group {
  int begin;
  int end;
  float3 positions[targets_per_lane];
  Box box;

  /// The sorted index of one of the calling lane's targets. A partial group repeats its last body.
  __device__ int get_body_index(int target) const {
    return min(begin + target * lanes_per_group + get_lane_index() % lanes_per_group, end - 1);
  }

  __device__ bool has_body_in(const Node& node) const {
    return node.first_body < end && begin < node.get_body_end();
  }
};

__device__ inline Group load_group(const Tree& tree, int begin, int end) {
  Group group{begin, end, {}, {}};
  for (int t = 0; t < targets_per_lane; ++t)
    group.positions[t] = get_xyz(tree.bodies[group.get_body_index(t)]);
  group.box = merge_lane_boxes<lanes_per_group>(
      merge_boxes(make_point_box(group.positions[0]), make_point_box(group.positions[1])));
  return group;
}

struct GroupEstimate {
  float acceleration;  ///< Approximate |a| plus a fraction of the terms' magnitudes, in case they cancel.
  int end;             ///< Less than Group::end if the group must be split at this index.
};

/// Estimates |a| by a coarse monopole traversal with one source per lane.
///
/// A group with bodies both inside and far outside a compact, large cell has no single acceleration scale:
/// the tolerance of the weak outer field would make its inner bodies open every cell. Such a group is split
/// at that cell's boundary.
__device__ inline GroupEstimate estimate_acceleration(const Tree& tree, unsigned* stack, const Group& group,
                                                      float eps2) {
  constexpr float cancellation_floor = 0.05F;
  constexpr float split_ratio2 = 64;
  const float3 center = group.box.get_center();
  const float extent2 = group.box.compute_half_diagonal2();
  float3 sum{};
  float magnitude_sum = 0;
  int end = group.end;
  traverse_tree(tree, stack, [&](int node_index, const Node& node, bool is_active) {
    if (!is_active) return false;
    const float4 sphere = tree.multipoles[node_index].sphere;
    const bool is_large_ancestor = node.body_count > large_cell_threshold && group.has_body_in(node);
    if (is_large_ancestor && split_ratio2 * sphere.w < extent2) {
      end = min(end, node.first_body > group.begin ? node.first_body : node.get_body_end());
      return false;
    }
    const float3 d = get_xyz(sphere) - center;
    const float distance2 = dot(d, d, extent2);
    if (!node.is_leaf() && (is_large_ancestor || sphere.w > distance2 + eps2)) return true;
    if (distance2 < min_cell_distance2) return false;
    const float inverse_r = approximate_rsqrt(distance2 + eps2);
    const float mass_over_r2 = tree.multipoles[node_index].moments_b.w * inverse_r * inverse_r;
    sum = add_scaled_vector(mass_over_r2, inverse_r * d, sum);
    magnitude_sum = fmaf(mass_over_r2, sqrtf(distance2) * inverse_r, magnitude_sum);
    return false;
  });
  sum = reduce_lanes<32>(sum, Sum{});
  return {compute_norm(sum) + cancellation_floor * reduce_lanes<32>(magnitude_sum, Sum{}),
          reduce_lanes<32>(end, Min{})};
}

}  // namespace barnes_hut
