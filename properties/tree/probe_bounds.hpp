#pragma once

#include <cstddef>
#include <vector>

#include "properties/bounds/force_bounds.hpp"

// Error bounds for a few sources among massless bodies that hold for every correct tree, however it
// partitions space. docs/trees.md derives them.
namespace plumbline::properties::tree {

/// The moments of all bodies with mass, taken as one cell.
struct SourceCluster {
  explicit SourceCluster(const Bodies& bodies);

  std::vector<std::size_t> members;
  double mass = 0;
  Vec3 center_of_mass;
  double radius = 0;         ///< b, about the center of mass X.
  double second_moment = 0;  ///< I = sum m |x - X|^2. No partition into cells has a larger one.
  double third_moment = 0;   ///< Bounds the octupole moments of any partition.
  double fourth_moment = 0;  ///< Bounds the higher moments, if third_moment does not.
  double min_cell_side = 0;  ///< Of any cell that contains both members of a pair; 0 for other clusters.
};

/// The property of a correct tree that determines the field at a target.
enum class TreeInvariant {
  none,           ///< The field is not determined, so any finite value passes.
  single_source,  ///< The center of mass of a cell with one source is that source.
  own_cell,       ///< The target is one of two sources, and a cell that contains it must be opened.
  must_open,      ///< Any cell that contains both sources is too close to be accepted.
  far_cluster     ///< The multipole expansion converges, whichever cells are accepted.
};

struct ProbeTarget {
  ExpectedValue direct_sum;  ///< Its bound covers all rounding errors of a tree.
  TreeInvariant invariant = TreeInvariant::none;
  double distance = 0;        ///< To the cluster's center of mass.
  double opening_angle = 0;   ///< SourceCluster::min_cell_side divided by the softened distance.
  Bound monopole_truncation;  ///< Zero unless the invariant is far_cluster.
  Bound quadrupole_truncation;

  /// The direct sum with the error bound for a tree of this order.
  ExpectedValue make_expected_value(MultipoleOrder order) const;
};

/// One entry for each body, or for a sample of a large system, in increasing order of index.
std::vector<ProbeTarget> compute_probe_targets(const Problem& problem, const Contract& contract);

/// Widens the target's bound for a kernel whose input has `tracer_mass` instead of each zero mass in
/// `problem`. Takes O(N) time.
void add_tracer_bound(ProbeTarget& target, const Problem& problem, double tracer_mass, Precision precision);

/// False if the contract declares error quantiles, in which case theta need not be an angle.
inline bool has_geometric_theta(const Contract& contract) { return !contract.median_error; }

}  // namespace plumbline::properties::tree
