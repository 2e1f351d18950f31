// A dual traversal of a k-d tree. Two cells that are farther apart than they are large contribute their
// masses at the minimum distance of their bounding boxes, which can only overestimate the sums.
#include "properties/bounds/pair_sums.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace plumbline::properties {
namespace {

struct Cell {
  Vec3 low, high;
  double mass = 0;
  double squared_diagonal = 0;
  std::size_t left = 0, right = 0;  ///< The children's indices; 0 for a leaf, which has one body.
};

/// Appends the subtree of `bodies`, which it reorders, and returns the index of its root.
std::size_t append_subtree(std::span<Body> bodies, std::vector<Cell>& cells) {
  Cell cell{.low = bodies[0].position, .high = bodies[0].position};
  for (const Body& body : bodies) {
    cell.mass += body.mass;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      cell.low[axis] = std::min(cell.low[axis], body.position[axis]);
      cell.high[axis] = std::max(cell.high[axis], body.position[axis]);
    }
  }
  const Vec3 size = cell.high - cell.low;
  cell.squared_diagonal = dot(size, size);
  const std::size_t index = cells.size();
  cells.emplace_back();
  if (const std::size_t half = bodies.size() / 2; half > 0) {
    const std::size_t axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(bodies, bodies.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Body& body) { return body.position[axis]; });
    cell.left = append_subtree(bodies.first(half), cells);
    cell.right = append_subtree(bodies.subspan(half), cells);
  }
  cells[index] = cell;
  return index;
}

/// Adds the pairs of one body of `first` and one of `second`, in both orders. The cells are disjoint.
void add_cell_pair(std::span<const Cell> cells, const Cell& first, const Cell& second, const ForceLaw& law,
                   PairSumBounds& sums) {
  double min_s2 = law.eps2;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double gap =
        std::max({0.0, first.low[axis] - second.high[axis], second.low[axis] - first.high[axis]});
    min_s2 += gap * gap;
  }
  const bool is_first_larger = first.squared_diagonal >= second.squared_diagonal;
  const Cell& larger = is_first_larger ? first : second;
  const Cell& smaller = is_first_larger ? second : first;
  if (larger.squared_diagonal <= min_s2) {
    const double force = 2 * (law.g * first.mass / min_s2) * second.mass;
    sums.force += force;
    sums.gradient += 2 * force / std::sqrt(min_s2);
    return;
  }
  add_cell_pair(cells, cells[larger.left], smaller, law, sums);
  add_cell_pair(cells, cells[larger.right], smaller, law, sums);
}

}  // namespace

PairSumBounds compute_pair_sum_bounds(const Problem& problem) {
  Bodies sources = problem.bodies;
  std::erase_if(sources, [](const Body& body) { return body.mass == 0; });
  if (sources.empty()) return {};
  std::vector<Cell> cells;
  append_subtree(sources, cells);
  PairSumBounds sums;
  // Each pair of bodies is separated by exactly one cell.
  for (const Cell& cell : cells) {
    if (cell.left != 0) add_cell_pair(cells, cells[cell.left], cells[cell.right], problem.law, sums);
  }
  return sums;
}

}  // namespace plumbline::properties
