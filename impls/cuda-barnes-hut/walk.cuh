// The opening criterion, and the kernel that computes the field at every body.
#pragma once

#include "interactions.cuh"

namespace barnes_hut {

constexpr int walk_warps_per_block = 2;

/// Limits walk_tree to 64 registers per thread, at which its loops over tiles do not spill.
constexpr int walk_blocks_per_multiprocessor = 16;

/// With r the softened distance from a cell to the nearest target, the cell is accepted if
/// b < angle r and tr(S) b^2 / r^6 < tolerance |a|. If both members are 0, every cell is opened.
struct OpeningParameters {
  float angle = 0;
  float tolerance = 0;

  bool operator==(const OpeningParameters&) const = default;
};

/// Converts `theta` to the opening parameters. `tolerance` is proportional to theta^4, like the truncation
/// error. `angle` is at most 0.8, because the multipole expansion diverges at angle 1.
inline OpeningParameters make_opening_parameters(double theta) {
  return {static_cast<float>(fmin(1.6 * theta, 0.8)), static_cast<float>(1e-3 * pow(theta, 4))};
}

/// The opening criterion, solved for the squared unsoftened distance beyond which a cell is accepted.
class OpeningCriterion {
 public:
  __device__ OpeningCriterion(const OpeningParameters& opening, float acceleration, float eps2)
      : radius2_factor_(1 / (opening.angle * opening.angle)),
        error_factor_(1 / cbrtf(opening.tolerance * acceleration)),
        min_distance2_(opening.tolerance > 0 ? min_cell_distance2 : INFINITY),
        eps2_(eps2) {}

  /// Returns the squared distance up to which a cell is opened. radius2_factor_ and error_factor_ may be
  /// infinite, so either product may be 0 * infinity = NaN, which fmaxf ignores.
  __device__ float compute_opening_distance2(float radius2, float error_scale) const {
    return fmaxf(fmaxf(radius2 * radius2_factor_, error_scale * error_factor_), min_distance2_) - eps2_;
  }

 private:
  float radius2_factor_;
  float error_factor_;
  float min_distance2_;
  float eps2_;
};

/// The squared distance from `point` to the nearest target of `group`.
__device__ inline float compute_min_target_distance2(const Tree& tree, const Group& group, float3 point) {
  float min_distance2 = INFINITY;
  for (int i = group.begin; i < group.end; ++i) {
    const float3 d = get_xyz(tree.bodies[i]) - point;
    min_distance2 = fminf(min_distance2, dot(d, d));
  }
  return min_distance2;
}

template <bool WithPotential>
__device__ inline void collect_interactions(const Tree& tree, const Group& group,
                                            const OpeningCriterion& criterion,
                                            InteractionQueue<WithPotential>& queue, unsigned* stack) {
  const float extent2 = group.box.compute_half_diagonal2();
  traverse_tree(tree, stack, [&](int node_index, const Node& node, bool is_active) {
    const float4 sphere = tree.multipoles[node_index].sphere;
    const float opening_distance2 = criterion.compute_opening_distance2(sphere.w, node.error_scale);
    // A cell that contains a target would cause a self-force, and two body terms cost less than one cell
    // term.
    const bool must_open = group.has_body_in(node) || node.body_count <= 2;
    bool should_open =
        is_active && (must_open || group.box.compute_distance2(get_xyz(sphere)) <= opening_distance2);

    // The bounding box of a sparse group can cover a dense region that is far from all of its targets.
    if (__any_sync(full_warp_mask, should_open && !must_open && node.body_count > large_cell_threshold &&
                                       opening_distance2 < extent2)) {
      should_open = should_open && (must_open || compute_min_target_distance2(tree, group, get_xyz(sphere)) <=
                                                     opening_distance2);
    }
    queue.enqueue_cell(node_index, is_active && !should_open);
    queue.enqueue_bodies(node.first_body, should_open && node.is_leaf() ? node.body_count : 0);
    return should_open;
  });
}

/// Computes the sums of one group, given an estimate of |a|. Where forces cancel, as at the center of a
/// cluster, the estimate is too high and the tolerance too loose. The traversal is then repeated once, with
/// the smallest |a| of the first pass. It is also repeated if r^-3 overflowed for a close pair. The second
/// pass uses range-safe arithmetic.
template <bool WithPotential>
__device__ inline void compute_group_sums(const Tree& tree, const Group& group,
                                          const OpeningParameters& opening, float acceleration,
                                          WarpStorage& storage, float4 (&sums)[targets_per_lane]) {
  // Coincident targets get no safety margin from the group's box, and all of them have the same error.
  const bool is_coincident = 0x1p16F * group.box.compute_half_diagonal2() <= tree.frame->get_eps2();
  const float max_overestimate = is_coincident ? 2 : 12;
  const float safety_factor = is_coincident ? 16 : 1;
  constexpr float max_cancellation_ratio = 1024;
  for (bool is_retry = false;; is_retry = true) {
    InteractionQueue<WithPotential> queue(tree, group, storage, is_retry);
    collect_interactions(tree, group, OpeningCriterion(opening, acceleration, tree.frame->get_eps2()), queue,
                         storage.stack);
    queue.finalize_sums(sums);
    if (is_retry) return;
    const float first_norm = compute_norm(get_xyz(sums[0]));
    const float second_norm = compute_norm(get_xyz(sums[1]));
    const float min_norm = reduce_lanes<lanes_per_group>(fminf(first_norm, second_norm), Min{});
    if (!__any_sync(full_warp_mask,
                    max_overestimate * min_norm < acceleration || !(first_norm + second_norm < INFINITY)))
      return;
    acceleration =
        fminf(acceleration, fmaxf(min_norm / safety_factor, acceleration / max_cancellation_ratio));
  }
}

/// Each warp processes group_size consecutive sorted bodies. `field` receives (acceleration, potential) in
/// the caller's body order.
template <bool WithPotential>
__global__ __launch_bounds__(32 * walk_warps_per_block, walk_blocks_per_multiprocessor) void walk_tree(
    Tree tree, const int* __restrict__ permutation, OpeningParameters opening, float4* __restrict__ field) {
  __shared__ WarpStorage block_storage[walk_warps_per_block];
  WarpStorage& storage = block_storage[threadIdx.x / 32];
  if (tree.build_state->flags != 0) return;
  int begin = get_thread_index() / 32 * group_size;
  const int warp_end = min(begin + group_size, tree.body_count);
  for (int end = warp_end; begin < end;) {
    const Group group = load_group(tree, begin, end);
    const GroupEstimate estimate =
        opening.tolerance > 0 ? estimate_acceleration(tree, storage.stack, group, tree.frame->get_eps2())
                              : GroupEstimate{0, end};
    if (estimate.end < end) {
      end = estimate.end;
      continue;
    }
    float4 sums[targets_per_lane];
    compute_group_sums<WithPotential>(tree, group, opening, estimate.acceleration, storage, sums);
    const int body = begin + get_lane_index();
    if (body < end)
      field[permutation[body]] =
          tree.frame->denormalize_field(get_lane_index() < lanes_per_group ? sums[0] : sums[1]);
    begin = end;
    end = warp_end;
  }
}

}  // namespace barnes_hut
