// Adds tree levels where the key resolution is insufficient. One distant outlier can enlarge the root cell
// until all other bodies have the same key, and coincident bodies always do. Each large leaf gets new keys
// relative to its own bounding box.
#pragma once

#include "tree.cuh"

namespace barnes_hut {

/// A refined key is the leaf's first body index, followed by this many bits of a key local to the leaf.
constexpr int local_key_bit_count = 3 * levels_per_refinement;
constexpr int max_body_count = 1 << (64 - local_key_bit_count);

/// Sets refinement_required if more than large_cell_threshold of the sorted `keys` are equal.
__global__ void detect_key_collisions(Tree tree, const Key* __restrict__ keys) {
  const int i = get_thread_index();
  const bool is_long_run =
      i + large_cell_threshold < tree.body_count && keys[i] == keys[i + large_cell_threshold];
  if (is_long_run && (i == 0 || keys[i - 1] != keys[i]))
    atomicOr(&tree.build_state->flags, refinement_required);
}

__device__ inline Node find_leaf(const Tree& tree, int body) {
  Node node = tree.nodes[0];
  while (!node.is_leaf()) {
    int child = node.get_first_child();
    while (tree.nodes[child].get_body_end() <= body) ++child;
    node = tree.nodes[child];
  }
  return node;
}

/// Returns the index of the leaf's AtomicBox. It is unique, because the `first_body` values of two large
/// leaves differ by more than large_cell_threshold.
__device__ inline int get_box_index(const Node& large_leaf) {
  return large_leaf.first_body / large_cell_threshold;
}

__global__ void compute_large_leaf_boxes(Tree tree, AtomicBox* boxes) {
  const int i = min(get_thread_index(), tree.body_count - 1);
  const Node leaf = find_leaf(tree, i);
  const Box body_box = make_point_box(get_xyz(tree.bodies[i]));
  const bool is_warp_in_one_leaf =
      !__any_sync(full_warp_mask, leaf.first_body != __shfl_sync(full_warp_mask, leaf.first_body, 0));
  const Box box = is_warp_in_one_leaf ? merge_lane_boxes<32>(body_box) : body_box;
  if (leaf.body_count <= large_cell_threshold) return;
  for (int face = 0; face < 6; ++face) {
    if (!is_warp_in_one_leaf || face == get_lane_index()) boxes[get_box_index(leaf)].extend_face(face, box);
  }
}

/// Writes each body's refined key to `keys`. If all bodies of a large leaf coincide, their indices serve as
/// local keys, so the leaf can still be split.
__global__ void compute_refined_keys(Tree tree, const AtomicBox* __restrict__ boxes, Key* __restrict__ keys) {
  const int i = get_thread_index();
  if (i >= tree.body_count) return;
  const Node leaf = find_leaf(tree, i);
  Key local_key = 0;
  if (leaf.body_count > large_cell_threshold) {
    const Box box = boxes[get_box_index(leaf)].get_box();
    const bool is_coincident = get_max_component(box.high - box.low) == 0;
    local_key = is_coincident ? i - leaf.first_body
                              : compute_hilbert_key<levels_per_refinement>(get_xyz(tree.bodies[i]), box);
  }
  keys[i] = static_cast<Key>(leaf.first_body) << local_key_bit_count | local_key;
}

}  // namespace barnes_hut
