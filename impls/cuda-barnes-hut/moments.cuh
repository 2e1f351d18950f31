// Computes the mass, center of mass, second moment and radius of every node, bottom-up.
#pragma once

#include "tree.cuh"

namespace barnes_hut {

/// The moments of a cell or of one of its elements. The elements of a leaf are its bodies, and those of an
/// internal node are its children.
struct Moments {
  float3 center;
  float mass;
  Box box;
  float radius;
  float second_moment[6];  ///< 3 S, in the component order of Multipole.
};

__device__ inline int get_element_count(const Node& node) {
  return node.is_leaf() ? node.body_count : node.get_child_count();
}

__device__ inline Moments load_element(const Tree& tree, const Node& node, int index) {
  if (node.is_leaf()) {
    const float4 body = tree.bodies[node.first_body + index];
    return {get_xyz(body), body.w, make_point_box(get_xyz(body)), 0, {}};
  }
  const int child = node.get_first_child() + index;
  const auto [sphere, a, b] = tree.multipoles[child];
  return {get_xyz(sphere), b.w, tree.boxes[child], sqrtf(sphere.w), {a.x, a.y, a.z, a.w, b.x, b.y}};
}

/// Computes the center of mass, mass and bounding box of a cell. Eight lanes cooperate.
__device__ inline Moments compute_monopole(const Tree& tree, const Node& node) {
  // Offsets from one of the cell's bodies keep the rounding error proportional to the cell's size.
  const float3 origin = get_xyz(tree.bodies[node.first_body]);
  Moments cell{origin, 0, make_point_box(origin), 0, {}};
  float3 first_moment{};
  for (int index = get_lane_index() % 8; index < get_element_count(node); index += 8) {
    const Moments element = load_element(tree, node, index);
    cell.mass += element.mass;
    first_moment = add_scaled_vector(element.mass, element.center - origin, first_moment);
    cell.box = merge_boxes(cell.box, element.box);
  }
  cell.mass = reduce_lanes<8>(cell.mass, Sum{});
  first_moment = reduce_lanes<8>(first_moment, Sum{});
  cell.box = merge_lane_boxes<8>(cell.box);
  if (cell.mass > 0) {
    cell.center =
        origin + float3{first_moment.x / cell.mass, first_moment.y / cell.mass, first_moment.z / cell.mass};
  }
  return cell;
}

/// Translates each element's second moment to cell.center and sums the results. Eight lanes cooperate.
__device__ inline Multipole compute_multipole(const Tree& tree, const Node& node, const Moments& cell) {
  float s[6] = {};
  float radius2 = 0;
  for (int index = get_lane_index() % 8; index < get_element_count(node); index += 8) {
    const Moments element = load_element(tree, node, index);
    const float3 d = element.center - cell.center;
    const float3 w = 3 * element.mass * d;
    const float translation[6] = {w.x * d.x, w.x * d.y, w.x * d.z, w.y * d.y, w.y * d.z, w.z * d.z};
    for (int k = 0; k < 6; ++k) s[k] += element.second_moment[k] + translation[k];
    const float max_distance = sqrtf(dot(d, d)) + element.radius;
    const float3 corner =
        select_max_components(element.box.high - cell.center, cell.center - element.box.low);
    radius2 = fmaxf(radius2, fminf(max_distance * max_distance, dot(corner, corner)));
  }
  for (float& component : s) component = reduce_lanes<8>(component, Sum{});
  return {append_w(cell.center, reduce_lanes<8>(radius2, Max{})),
          {s[0], s[1], s[2], s[3]},
          {s[4], s[5], 0.5F * (s[0] + s[3] + s[5]), cell.mass}};
}

__global__ void compute_level_moments(Tree tree, int level) {
  if (tree.build_state->flags != 0) return;
  for_each_node(tree, {level, level}, [&](int node_index, bool is_active, int /*node_end*/) {
    const Node node = tree.nodes[node_index];
    const Moments cell = compute_monopole(tree, node);
    const Multipole multipole = compute_multipole(tree, node, cell);
    __syncwarp();
    if (!is_active || get_lane_index() % 8 != 0) return;
    tree.multipoles[node_index] = multipole;
    tree.boxes[node_index] = cell.box;
    tree.nodes[node_index].error_scale =
        cell.mass > 0 ? cbrtf(multipole.moments_b.z / 1.5F) * cbrtf(multipole.sphere.w) : -1;
  });
}

}  // namespace barnes_hut
