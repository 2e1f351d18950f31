#pragma once

#include <utility>

#include "tests/test_kernels/trees/cells.hpp"

namespace plumbline::test {

template <class Real>
class Traversal {
 public:
  using Vector = Vector3<Real>;

  Traversal(const CellTree<Real>& tree, const TreeConfig& config, Real eps2)
      : tree_(tree), config_(config), eps2_(eps2), field_(tree.particles.size()) {}

  /// One value for each particle, in tree order.
  const std::vector<FieldValue<Real>>& compute_field(Real theta) {
    if (config_.criterion == OpeningCriterion::relative && theta > 0)
      run_pass(OpeningCriterion::side, Real(0.7));
    run_pass(config_.criterion, get_effective_theta(theta));
    return field_;
  }

 private:
  /// The targets first ... end - 1.
  struct Group {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  bool has_fault(TreeFault fault) const { return config_.has_fault(fault); }

  Real get_effective_theta(Real theta) const {
    if (has_fault(TreeFault::theta_ignored)) return config_.contract.theta;
    if (has_fault(TreeFault::theta_not_squared)) return std::sqrt(theta);
    if (has_fault(TreeFault::half_width_for_side)) return 2 * theta;
    if (has_fault(TreeFault::theta_10_percent_larger)) return Real(1.1) * theta;
    return has_fault(TreeFault::tolerance_too_loose) ? 16 * theta : theta;
  }

  void run_pass(OpeningCriterion criterion, Real theta) {
    criterion_ = criterion;
    theta_ = theta;
    previous_field_ = std::exchange(field_, std::vector<FieldValue<Real>>(field_.size()));
    // At theta = 0 every target opens every cell, so all targets share one traversal.
    const std::size_t group_size = theta > 0 ? config_.group_size : field_.size();
    for (std::size_t first = 0; first < field_.size(); first += group_size) {
      traverse_tree({first, std::min(first + group_size, field_.size())});
    }
  }

  void traverse_tree(const Group& group) {
    std::size_t accepted_count = 0;
    for (stack_.assign(1, 0); !stack_.empty();) {
      const Cell<Real>& cell = tree_.cells[stack_.back()];
      stack_.pop_back();
      if (theta_ > 0 && is_accepted(group, cell)) {
        if (has_fault(TreeFault::cell_list_overflow) && ++accepted_count > 128) continue;
        if (has_fault(TreeFault::light_cells_skipped) &&
            cell.multipole.mass < Real(1e-6) * tree_.cells[0].multipole.mass) {
          continue;
        }
        for (std::size_t i = group.first; i < group.end; ++i) add_cell_term(i, cell.multipole);
      } else if (cell.is_leaf()) {
        for (std::size_t source = cell.first; source < cell.end; ++source) add_particle_terms(group, source);
      } else {
        for (std::size_t child = cell.first_child; child < cell.end_child; ++child) {
          if (!has_fault(TreeFault::stack_overflow) || stack_.size() < 64) stack_.push_back(child);
        }
      }
    }
  }

  bool is_accepted(const Group& group, const Cell<Real>& cell) const {
    const bool contains_target = cell.first < group.end && group.first < cell.end;
    if (contains_target && !has_fault(TreeFault::own_cell_accepted)) return false;
    if (has_fault(TreeFault::leaves_never_opened) && cell.is_leaf()) return true;
    const std::size_t end = has_fault(TreeFault::only_first_target_tested) ? group.first + 1 : group.end;
    for (std::size_t i = group.first; i < end; ++i) {
      if (is_too_close(i, cell)) return false;
    }
    return true;
  }

  bool is_too_close(std::size_t target, const Cell<Real>& cell) const {
    const Vector offset = cell.multipole.center - tree_.particles[target].position;
    const Real r2 = dot(offset, offset);
    const Real side =
        has_fault(TreeFault::deep_cell_side_halved) && cell.depth > 8 ? cell.side / 2 : cell.side;
    switch (criterion_) {
      case OpeningCriterion::softened_side:
        return side * side >= theta_ * theta_ * (r2 + eps2_);
      case OpeningCriterion::offset:
        return side / theta_ + compute_norm(cell.multipole.center - cell.geometric_center) >= std::sqrt(r2);
      case OpeningCriterion::radius:
        return cell.radius * cell.radius >= theta_ * theta_ * r2;
      case OpeningCriterion::relative:
        return side * side >= r2 || cell.multipole.mass / r2 * (side * side / r2) >
                                        theta_ * compute_norm(previous_field_[target].acceleration);
      default:
        return side * side >= theta_ * theta_ * r2;
    }
  }

  void add_particle_terms(const Group& group, std::size_t source_index) {
    const Particle<Real> source = tree_.particles[source_index];
    if (source.mass == 0) return;
    for (std::size_t target = group.first; target < group.end; ++target) {
      if (target == source_index) continue;
      const Vector offset = source.position - tree_.particles[target].position;
      const Real rsqrt = 1 / std::sqrt(dot(offset, offset) + eps2_);
      field_[target].acceleration += source.mass * rsqrt * rsqrt * rsqrt * offset;
      field_[target].potential -= source.mass * rsqrt;
    }
  }

  void add_cell_term(std::size_t target, const Multipole<Real>& multipole) {
    const Real eps2 = has_fault(TreeFault::cells_unsoftened)        ? 0
                      : has_fault(TreeFault::cells_softened_by_eps) ? std::sqrt(eps2_)
                                                                    : eps2_;
    const Vector offset = multipole.center - tree_.particles[target].position;
    const Real rsqrt = 1 / std::sqrt(dot(offset, offset) + eps2);
    FieldValue<Real>& value = field_[target];
    value.acceleration += multipole.mass * rsqrt * rsqrt * rsqrt * offset;
    if (!has_fault(TreeFault::cells_without_potential)) value.potential -= multipole.mass * rsqrt;
    if (config_.contract.order == MultipoleOrder::quadrupole)
      add_quadrupole_term(value, multipole.second_moment, offset, rsqrt);
  }

  /// The conventional formula, which computes r^-7.
  void add_quadrupole_term(FieldValue<Real>& value, std::array<Vector, 3> moment, const Vector& offset,
                           Real rsqrt) const {
    if (has_fault(TreeFault::quadrupole_components_swapped)) {
      std::swap(moment[0].z, moment[1].z);
      std::swap(moment[2].x, moment[2].y);
    }
    Real trace = moment[0].x + moment[1].y + moment[2].z;
    Vector product{dot(moment[0], offset), dot(moment[1], offset), dot(moment[2], offset)};
    if (config_.moment_method == MomentMethod::traceless) product -= std::exchange(trace, 0) / 3 * offset;
    const Real inverse_r2 = rsqrt * rsqrt;
    const Real inverse_r3 = get_quadrupole_factor() * inverse_r2 * rsqrt;
    const Real inverse_r5 = inverse_r3 * inverse_r2;
    const Real inverse_r7 = inverse_r5 * inverse_r2;
    value.acceleration +=
        (Real(7.5) * dot(offset, product) * inverse_r7 - Real(1.5) * trace * inverse_r5) * offset -
        3 * inverse_r5 * product;
    if (has_fault(TreeFault::quadrupole_missing_in_potential)) return;
    value.potential -= Real(1.5) * dot(offset, product) * inverse_r5 - Real(0.5) * trace * inverse_r3;
  }

  Real get_quadrupole_factor() const {
    if (has_fault(TreeFault::quadrupole_negated)) return -1;
    if (has_fault(TreeFault::quadrupole_missing)) return 0;
    return has_fault(TreeFault::quadrupole_10_percent_smaller) ? Real(0.9) : 1;
  }

  const CellTree<Real>& tree_;
  const TreeConfig& config_;
  Real eps2_;
  OpeningCriterion criterion_ = OpeningCriterion::side;
  Real theta_ = 0;
  std::vector<FieldValue<Real>> field_;
  std::vector<FieldValue<Real>> previous_field_;  ///< From the first pass of the relative criterion.
  std::vector<std::size_t> stack_;
};

}  // namespace plumbline::test
