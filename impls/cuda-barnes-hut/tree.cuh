// An octree over the sorted bodies, built top-down with one launch per level.
//
// Invariants: a node is a range of sorted bodies. Siblings are contiguous, as are the nodes of a level, and a
// child is on a later level than its parent. An internal node has at least two children, so there are fewer
// than 2 N nodes. Only the node indices depend on thread scheduling.
#pragma once

#include "keys.cuh"

namespace barnes_hut {

constexpr int max_leaf_size = 16;

/// A cell with body_count > large_cell_threshold is "large". Summing its bodies directly is expensive, so
/// only large cells get refined keys (refine.cuh), split a group of targets (group.cuh), or are tested
/// against each target's distance before they are opened (walk.cuh).
constexpr int large_cell_threshold = 256;

// A large cell whose bodies all have the same key gets new keys relative to its own box; see refine.cuh.
constexpr int levels_per_refinement = 12;
constexpr int max_refinement_count = 3;
constexpr int max_depth = key_level_count + max_refinement_count * levels_per_refinement;

struct alignas(16) Node {
  int first_body;
  int body_count;
  unsigned children;  ///< first_child << 3 | (child_count - 1), or 0 for a leaf.
  float error_scale;  ///< cbrt(tr(S) b^2) (see Multipole), or negative for a massless cell.

  __device__ int get_body_end() const { return first_body + body_count; }
  __device__ bool is_leaf() const { return children == 0; }
  __device__ int get_first_child() const { return static_cast<int>(children >> 3); }
  __device__ int get_child_count() const { return static_cast<int>(children & 7) + 1; }
};

/// X is the center of mass, S is the sum of m (x - X)(x - X)^T, and b is the radius of a sphere about X that
/// contains every body. The walk copies the three members into the three rows of a shared-memory tile.
struct Multipole {
  float4 sphere;     ///< X, b^2
  float4 moments_a;  ///< 3 Sxx, 3 Sxy, 3 Sxz, 3 Syy
  float4 moments_b;  ///< 3 Syz, 3 Szz, 1.5 tr(S), mass
};

/// Bit flags for conditions that the host must resolve before the tree can be used.
enum BuildFlag : unsigned { node_capacity_exceeded = 1, refinement_required = 2 };

/// The device-side state of the tree construction. Must be zero-filled before each force evaluation.
struct BuildState {
  SystemBounds bounds;
  unsigned flags;  ///< A combination of BuildFlag values.
  int level_sizes[max_depth + 1];
};

struct Tree {
  int body_count;
  int node_capacity;  ///< The length of `nodes`, `multipoles` and `boxes`.
  Node* nodes;
  Multipole* multipoles;
  Box* boxes;  ///< The tight bounding box of each node's bodies.
  BuildState* build_state;
  Frame* frame;
  const float4* bodies;  ///< Sorted by key, in the units of `frame`.
};

__global__ void initialize_root(Tree tree, ForceLaw law) {
  *tree.frame = Frame(tree.build_state->bounds, law, tree.body_count);
  tree.nodes[0] = {0, tree.body_count, 0, 0};
  tree.build_state->level_sizes[0] = 1;
}

/// The tree levels from `first` to `last`, both inclusive.
struct LevelRange {
  int first;
  int last;
};

/// Calls visit_node(node_index, is_active, node_end) with eight lanes per node of `levels`. node_end is one
/// past the last node of those levels. All lanes of a warp make each call: excess lanes repeat the last node
/// with is_active = false.
template <class Visitor>
__device__ inline void for_each_node(const Tree& tree, LevelRange levels, Visitor visit_node) {
  const int* level_sizes = tree.build_state->level_sizes;
  int node_count = 0;
  for (int level = levels.first; level <= levels.last; ++level) node_count += level_sizes[level];
  const int warp_offset = get_thread_index() / 32 * 4;
  if (warp_offset >= node_count) return;
  int node_begin = 0;
  for (int level = 0; level < levels.first; ++level) node_begin += level_sizes[level];
  if (node_begin + node_count > tree.node_capacity) return;
  for (int base = warp_offset; base < node_count; base += gridDim.x * blockDim.x / 8) {
    const int offset = base + get_lane_index() / 8;
    visit_node(node_begin + min(offset, node_count - 1), offset < node_count, node_begin + node_count);
  }
}

/// Binary search for the node's first body whose key digit is >= `octant`. The digit compared is the most
/// significant nonzero octal digit of `differing_bits`.
__device__ inline int find_octant_begin(const Key* __restrict__ keys, const Node& node, Key differing_bits,
                                        int octant) {
  const int shift = (63 - __clzll(differing_bits)) / 3 * 3;
  int low = node.first_body;
  for (int high = node.get_body_end(); low < high;) {
    const int middle = (low + high) / 2;
    if (static_cast<int>(keys[middle] >> shift & 7) < octant) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Splits the leaves of `levels` that exceed max_leaf_size, and appends their children to level
/// levels.last + 1.
__global__ void split_leaves(Tree tree, const Key* __restrict__ keys, LevelRange levels) {
  const int lane = get_lane_index();
  const int octant = lane % 8;
  for_each_node(tree, levels, [&](int node_index, bool is_active, int node_end) {
    const Node node = tree.nodes[node_index];
    const bool is_oversized = is_active && node.is_leaf() && node.body_count > max_leaf_size;
    const Key differing_bits = is_oversized ? keys[node.first_body] ^ keys[node.get_body_end() - 1] : 0;
    const int begin = differing_bits != 0 ? find_octant_begin(keys, node, differing_bits, octant) : 0;
    const int next_begin = __shfl_down_sync(full_warp_mask, begin, 1);
    const int body_count = differing_bits == 0 ? 0 : (octant == 7 ? node.get_body_end() : next_begin) - begin;

    const unsigned nonempty_mask = __ballot_sync(full_warp_mask, body_count > 0);
    if (nonempty_mask == 0) return;
    int* const next_level_size = tree.build_state->level_sizes + levels.last + 1;
    const int level_offset = lane == 0 ? atomicAdd(next_level_size, __popc(nonempty_mask)) : 0;
    const int child =
        node_end + __shfl_sync(full_warp_mask, level_offset, 0) + count_lower_lanes(nonempty_mask);
    __syncwarp();
    if (body_count > 0 && child >= tree.node_capacity)
      atomicOr(&tree.build_state->flags, node_capacity_exceeded);
    if (body_count > 0 && child < tree.node_capacity) tree.nodes[child] = {begin, body_count, 0, 0};
    if (differing_bits != 0 && octant == 0) {
      tree.nodes[node_index].children =
          static_cast<unsigned>(child) << 3 | (__popc(nonempty_mask >> lane & 255) - 1);
    }
  });
}

}  // namespace barnes_hut
