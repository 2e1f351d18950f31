#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "tests/test_kernels/numerics.hpp"
#include "tests/test_kernels/trees/tree_config.hpp"

namespace plumbline::test {

template <class Real>
struct Particle {
  Vector3<Real> position;
  Real mass = 0;
  std::size_t input_index = 0;
};

template <class Real>
Particle<Real> make_particle(const Bodies& bodies, std::size_t index) {
  return {convert_vector<Real>(bodies[index].position), static_cast<Real>(bodies[index].mass), index};
}

template <class Real>
struct Multipole {
  Real mass = 0;
  Vector3<Real> center;
  std::array<Vector3<Real>, 3> second_moment{};  ///< The rows of sum m (x - center)(x - center)^T.
};

/// The particles first ... end - 1, and the child cells first_child ... end_child - 1.
template <class Real>
struct Cell {
  std::size_t first = 0;
  std::size_t end = 0;
  Vector3<Real> geometric_center;
  Real side = 0;
  int depth = 0;
  std::size_t first_child = 0;
  std::size_t end_child = 0;
  Real radius = 0;
  Multipole<Real> multipole;

  bool is_leaf() const { return first_child == end_child; }
};

template <class Real>
Real compute_norm(const Vector3<Real>& vector) {
  return std::sqrt(dot(vector, vector));
}

/// The particles in tree order, and the cells with every parent before its children.
template <class Real>
class CellTree {
 public:
  using Vector = Vector3<Real>;

  CellTree(const Bodies& bodies, const TreeConfig& config) : config_(&config) {
    for (std::size_t i = 0; i < bodies.size(); ++i) particles.push_back(make_particle<Real>(bodies, i));
    cells.push_back(make_root());
    for (std::size_t index = 0; index < cells.size(); ++index) split_cell(index);
  }

  std::span<const Particle<Real>> get_particles(const Cell<Real>& cell) const {
    return std::span(particles).subspan(cell.first, cell.end - cell.first);
  }

  std::vector<Particle<Real>> particles;
  std::vector<Cell<Real>> cells;

 private:
  struct Box {
    Vector low_corner;
    Vector extent;

    std::size_t get_longest_axis() const {
      return extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    }
  };

  Box compute_bounding_box(const Cell<Real>& cell) const {
    Vector low = particles[cell.first].position;
    Vector high = low;
    for (const Particle<Real>& particle : get_particles(cell)) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], particle.position[axis]);
        high[axis] = std::max(high[axis], particle.position[axis]);
      }
    }
    return {low, high - low};
  }

  Cell<Real> fit_to_bounding_box(Cell<Real> cell) const {
    const Box box = compute_bounding_box(cell);
    cell.geometric_center = box.low_corner + Real(0.5) * box.extent;
    cell.side = box.extent[config_->has_fault(TreeFault::side_along_x) ? 0 : box.get_longest_axis()];
    return cell;
  }

  Cell<Real> make_root() {
    Cell<Real> root = fit_to_bounding_box({.end = particles.size()});
    const Box box = compute_bounding_box(root);
    if (config_->partitioning == Partitioning::octree) {
      root.geometric_center = box.low_corner + root.side / 2 * Vector{1, 1, 1};
    }
    if (config_->partitioning == Partitioning::padded_octree) root.side *= Real(1.1);
    if (config_->partitioning == Partitioning::aligned_octree) {
      const Real max_radius = compute_norm(root.geometric_center) + root.side;
      root.side = max_radius > 0 ? std::ldexp(Real(4), std::ilogb(max_radius)) : 1;
      root.geometric_center = {};
    }
    if (config_->has_fault(TreeFault::upper_face_excluded) && root.side > 0) {
      root.end = partition_particles(
          root, [&](const Vector& position) { return position.z - box.low_corner.z < root.side; });
    }
    return root;
  }

  /// Moves the cell's particles whose position satisfies `is_low` to the front, and returns their end index.
  template <class Predicate>
  std::size_t partition_particles(const Cell<Real>& cell, Predicate is_low) {
    const auto begin = particles.begin();
    const auto is_low_particle = [&](const Particle<Real>& particle) { return is_low(particle.position); };
    return std::partition(begin + cell.first, begin + cell.end, is_low_particle) - begin;
  }

  void split_cell(std::size_t index) {
    const Cell<Real> cell = cells[index];
    if (cell.end - cell.first <= config_->leaf_size) return;
    const bool has_shallow_keys = config_->has_fault(TreeFault::shallow_keys_drop_bodies);
    const int max_depth = has_shallow_keys ? 21 : 64;
    const bool is_pool_full =
        config_->has_fault(TreeFault::cell_pool_overflow) && cells.size() > 2 * particles.size() + 64;
    if (cell.depth == max_depth || is_pool_full) {
      if (is_pool_full || has_shallow_keys || config_->has_fault(TreeFault::full_leaf_drops_bodies)) {
        cells[index].end = cell.first + config_->leaf_size;
      }
      return;
    }
    cells[index].first_child = cells.size();
    if (config_->partitioning == Partitioning::median_split) {
      add_median_split_children(cell);
    } else {
      add_octants({cell.first, cell.end, cell.geometric_center, cell.side / 2, cell.depth + 1});
    }
    cells[index].end_child = cells.size();
  }

  void add_median_split_children(const Cell<Real>& cell) {
    const std::size_t axis = compute_bounding_box(cell).get_longest_axis();
    const std::size_t median = std::midpoint(cell.first, cell.end);
    const auto begin = particles.begin();
    std::nth_element(begin + cell.first, begin + median, begin + cell.end,
                     [axis](const auto& a, const auto& b) { return a.position[axis] < b.position[axis]; });
    cells.push_back(fit_to_bounding_box({.first = cell.first, .end = median, .depth = cell.depth + 1}));
    cells.push_back(fit_to_bounding_box({.first = median, .end = cell.end, .depth = cell.depth + 1}));
  }

  /// Bisects `region` along `axis` and the following axes. It already has a child's side and depth.
  void add_octants(const Cell<Real>& region, std::size_t axis = 0) {
    if (region.first == region.end) return;
    if (axis == 3) {
      cells.push_back(region);
      return;
    }
    Cell<Real> low = region;
    Cell<Real> high = region;
    low.end = partition_particles(
        region, [&](const Vector& position) { return position[axis] < region.geometric_center[axis]; });
    high.first = low.end;
    low.geometric_center[axis] -= region.side / 2;
    high.geometric_center[axis] += region.side / 2;
    add_octants(low, axis + 1);
    add_octants(high, axis + 1);
  }

  const TreeConfig* config_;
};

}  // namespace plumbline::test
