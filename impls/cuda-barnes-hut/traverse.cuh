// Warp-cooperative tree traversal with a stack in shared memory.
#pragma once

#include "tree.cuh"

namespace barnes_hut {

// A stack entry is a set of siblings, encoded as in Node::children. Popping four entries per iteration grows
// the stack by at most 28. Above stack_threshold only one entry is popped, which grows the stack by at most 7
// per level, so it cannot overflow.
constexpr int stack_threshold = 120;
constexpr int stack_capacity = stack_threshold + 28 + 7 * max_depth;

/// Traverses the tree from the root, up to four sets of siblings per iteration. Every lane calls
/// visit_node(node_index, node, is_active), and the node's children are visited if it returns true. is_active
/// is false for excess lanes and massless cells.
template <class Visitor>
__device__ inline void traverse_tree(const Tree& tree, unsigned* stack, Visitor visit_node) {
  const int lane = get_lane_index();
  __syncwarp();
  if (lane == 0) stack[0] = 0;  // The root: first index 0, one sibling.
  for (int stack_size = 1; stack_size > 0;) {
    __syncwarp();
    const int base = stack_size > stack_threshold ? stack_size - 1 : max(stack_size - 4, 0);
    const int entry = base + lane / 8;
    const unsigned siblings = entry < stack_size ? stack[entry] : 0;
    const bool has_node = entry < stack_size && lane % 8 <= static_cast<int>(siblings & 7);
    const int node_index = has_node ? static_cast<int>(siblings >> 3) + lane % 8 : 0;
    const Node node = tree.nodes[node_index];
    const bool is_active = has_node && node.error_scale >= 0;
    const bool should_push = visit_node(node_index, node, is_active) && is_active && !node.is_leaf();
    const unsigned push_mask = __ballot_sync(full_warp_mask, should_push);
    __syncwarp();
    if (should_push) stack[base + count_lower_lanes(push_mask)] = node.children;
    stack_size = base + __popc(push_mask);
  }
}

}  // namespace barnes_hut
