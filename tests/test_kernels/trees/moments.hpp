#pragma once

#include "tests/test_kernels/trees/cells.hpp"

namespace plumbline::test {

template <class Real>
void add_outer_product(Multipole<Real>& multipole, Real weight, const Vector3<Real>& offset) {
  for (std::size_t row = 0; row < 3; ++row) multipole.second_moment[row] += weight * offset[row] * offset;
}

/// Sets `summands` to the multipoles of the cell's children, or of its particles.
template <class Real>
void collect_summands(const CellTree<Real>& tree, const Cell<Real>& cell, const TreeConfig& config,
                      std::vector<Multipole<Real>>& summands) {
  summands.clear();
  if (cell.is_leaf() || config.moment_method == MomentMethod::raw) {
    for (const Particle<Real>& particle : tree.get_particles(cell))
      summands.push_back({particle.mass, particle.position});
    if (config.has_fault(TreeFault::large_leaf_truncated) && summands.size() > 255) summands.resize(255);
    return;
  }
  for (std::size_t child = cell.first_child; child < cell.end_child; ++child) {
    summands.push_back(tree.cells[child].multipole);
  }
  if (config.has_fault(TreeFault::last_child_not_summed) && summands.size() == 8) summands.pop_back();
}

template <class Real>
Vector3<Real> compute_expansion_center(const Cell<Real>& cell, std::span<const Multipole<Real>> summands,
                                       const TreeConfig& config) {
  Real total_weight = 0;
  Vector3<Real> sum;
  for (const Multipole<Real>& summand : summands) {
    const Real weight = config.has_fault(TreeFault::unweighted_center) ? 1 : summand.mass;
    total_weight += weight;
    sum += weight * summand.center;
  }
  if (config.has_fault(TreeFault::geometric_center) ||
      (total_weight == 0 && !config.has_fault(TreeFault::massless_center_divides_by_zero))) {
    return cell.geometric_center;
  }
  const Vector3<Real> center{sum.x / total_weight, sum.y / total_weight, sum.z / total_weight};
  if (!config.has_fault(TreeFault::float_center)) return center;
  return convert_vector<Real>(round_to_precision(convert_vector<double>(center), Precision::f32));
}

template <class Real>
Multipole<Real> compute_multipole(const Cell<Real>& cell, std::span<const Multipole<Real>> summands,
                                  const TreeConfig& config) {
  Multipole<Real> sum{.center = compute_expansion_center(cell, summands, config)};
  const bool is_raw = config.moment_method == MomentMethod::raw;
  for (const Multipole<Real>& summand : summands) {
    sum.mass += summand.mass;
    if (config.contract.order == MultipoleOrder::monopole) continue;
    for (std::size_t row = 0; row < 3; ++row) sum.second_moment[row] += summand.second_moment[row];
    if (config.has_fault(TreeFault::quadrupole_unshifted) && !cell.is_leaf()) continue;
    add_outer_product(sum, summand.mass, is_raw ? summand.center : summand.center - sum.center);
  }
  if (is_raw) add_outer_product(sum, -sum.mass, sum.center);
  return sum;
}

/// Sets the multipole of every cell, children first, and the radius if the opening criterion uses it.
template <class Real>
void compute_moments(CellTree<Real>& tree, const TreeConfig& config) {
  std::vector<Multipole<Real>> summands;
  for (auto cell = tree.cells.rbegin(); cell != tree.cells.rend(); ++cell) {
    collect_summands(tree, *cell, config, summands);
    cell->multipole = compute_multipole<Real>(*cell, summands, config);
    if (config.criterion != OpeningCriterion::radius) continue;
    for (const Particle<Real>& particle : tree.get_particles(*cell)) {
      cell->radius = std::max(cell->radius, compute_norm(particle.position - cell->multipole.center));
    }
  }
}

}  // namespace plumbline::test
