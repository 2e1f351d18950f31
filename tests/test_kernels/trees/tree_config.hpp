#pragma once

#include <cstddef>
#include <string>

#include "model/contract.hpp"

// The options of a CPU tree code from which all correct and faulty test trees are built.
namespace plumbline::test {

enum class Partitioning {
  octree,          ///< The root is the smallest enclosing cube with the bounding box's low corner.
  padded_octree,   ///< The root is centered on the bounding box, and 10% larger.
  aligned_octree,  ///< The root is centered on the origin, and its side is a power of two.
  median_split,    ///< A k-d tree. A cell's side is the longest side of its bounding box.
};

/// The condition for accepting a cell at the distance d.
enum class OpeningCriterion {
  side,           ///< side < theta d
  softened_side,  ///< The same with the softened distance.
  offset,         ///< side / theta + |center of mass - geometric center| < d
  radius,         ///< radius < theta d
  relative,       ///< G M side^2 / d^4 < theta |a|, with |a| from a first traversal, as in GADGET.
};

enum class MomentMethod {
  shifted,    ///< Summed from the children, with the parallel-axis theorem.
  traceless,  ///< The same, evaluated with the unsoftened formula at the softened distance.
  raw,        ///< Summed about the origin, and then centered by subtraction.
};

enum class TreeFault {
  none,
  full_leaf_drops_bodies,
  shallow_keys_drop_bodies,
  upper_face_excluded,
  stack_overflow,
  cell_pool_overflow,
  cell_list_overflow,
  last_child_not_summed,
  large_leaf_truncated,
  light_cells_skipped,
  geometric_center,
  unweighted_center,
  massless_center_divides_by_zero,
  float_center,
  moments_kept_between_calls,
  moments_kept_between_steps,
  theta_ignored,
  theta_not_squared,
  half_width_for_side,
  theta_10_percent_larger,
  side_along_x,
  deep_cell_side_halved,
  only_first_target_tested,
  leaves_never_opened,
  own_cell_accepted,
  tolerance_too_loose,
  quadrupole_negated,
  quadrupole_missing,
  quadrupole_unshifted,
  quadrupole_10_percent_smaller,
  quadrupole_components_swapped,
  quadrupole_missing_in_potential,
  cells_unsoftened,
  cells_softened_by_eps,
  cells_without_potential,
};

struct TreeConfig {
  std::string name;
  Contract contract;
  Partitioning partitioning = Partitioning::octree;
  OpeningCriterion criterion = OpeningCriterion::side;
  MomentMethod moment_method = MomentMethod::shifted;
  std::size_t leaf_size = 8;
  std::size_t group_size = 1;  ///< Targets that share a traversal, and accept a cell only if all of them do.
  TreeFault injected_fault = TreeFault::none;

  bool has_fault(TreeFault fault) const { return injected_fault == fault; }
};

}  // namespace plumbline::test
