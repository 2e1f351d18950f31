#include "tests/test_kernels/trees/trees.hpp"

#include <algorithm>

#include "tests/test_kernels/kernel_builders.hpp"
#include "tests/test_kernels/trees/tree_kernel.hpp"

namespace plumbline::test {
namespace {

Contract make_tree_contract(Precision precision, MultipoleOrder order, double theta) {
  return {.precision = precision,
          .potential = true,
          .deterministic = true,
          .method = Method::tree,
          .theta = theta,
          .order = order};
}

Contract declare_quantiles(Contract contract, double median, double p99) {
  contract.median_error = median;
  contract.p99_error = p99;
  return contract;
}

/// Like many production codes, the kernel has hard-coded constants.
Contract make_restricted_contract() {
  Contract contract = make_tree_contract(Precision::f32, MultipoleOrder::monopole, 0.5);
  contract.fixed_theta = true;
  contract.needs_mass = true;
  contract.n_multiple = 32;
  contract.fixed_g = 1;
  contract.fixed_eps2 = 0.0025;
  return contract;
}

const std::vector<TreeConfig>& list_correct_configs() {
  using enum Precision;
  using enum MultipoleOrder;
  using enum Partitioning;
  using enum OpeningCriterion;
  using enum MomentMethod;
  static const std::vector<TreeConfig> configs{
      {"textbook", make_tree_contract(f64, monopole, 0.5), octree, side, shifted, 1},
      {"buckets", add_scheme(make_tree_contract(f32, quadrupole, 0.5), Scheme::leapfrog), padded_octree, side,
       traceless, 16},
      {"warp-vote", make_tree_contract(f32, monopole, 0.3), aligned_octree, side, shifted, 8, 32},
      {"offset", make_tree_contract(f32, quadrupole, 1.0), octree, offset, shifted, 4, 8},
      {"wide-angle", make_tree_contract(f32, monopole, 0.8), octree, side, shifted, 8},
      {"k-d", make_tree_contract(f64, quadrupole, 0.7), median_split, side, raw, 12},
      {"fixed-constants", make_restricted_contract(), padded_octree, softened_side, shifted, 4},
      {"by-radius", declare_quantiles(make_tree_contract(f32, quadrupole, 0.4), 1e-3, 8e-3), median_split,
       radius, shifted, 16, 16},
      {"relative", declare_quantiles(make_tree_contract(f64, monopole, 0.002), 2.5e-3, 1e-2), aligned_octree,
       relative, shifted, 8}};
  return configs;
}

/// The correct tree `base_name` with one injected fault.
TestKernel make_faulty_tree(std::string_view base_name, std::string name, TreeFault fault,
                            std::string expected_kind) {
  TreeConfig config = *std::ranges::find(list_correct_configs(), base_name, &TreeConfig::name);
  config.name = std::move(name);
  config.injected_fault = fault;
  TestKernel kernel = make_tree_kernel(config);
  kernel.expected_fault_kind = std::move(expected_kind);
  return kernel;
}

std::vector<TestKernel> list_construction_faults() {
  using enum TreeFault;
  return {
      make_faulty_tree("buckets", "full-leaf-drops-bodies", full_leaf_drops_bodies, "lost-bodies"),
      make_faulty_tree("fixed-constants", "fixed-theta-drops-bodies", full_leaf_drops_bodies, "lost-bodies"),
      make_faulty_tree("warp-vote", "shallow-keys-drop-bodies", shallow_keys_drop_bodies, "lost-bodies"),
      make_faulty_tree("wide-angle", "upper-face-left-out", upper_face_excluded, "lost-bodies"),
      make_faulty_tree("offset", "stack-overflows", stack_overflow, "lost-bodies"),
      make_faulty_tree("textbook", "pool-overflows", cell_pool_overflow, "lost-bodies"),
      make_faulty_tree("warp-vote", "cell-list-overflows", cell_list_overflow, "lost-bodies"),
      make_faulty_tree("buckets", "last-child-unsummed", last_child_not_summed, "lost-bodies"),
      make_faulty_tree("wide-angle", "crowd-partly-summed", large_leaf_truncated, "lost-bodies"),
      make_faulty_tree("warp-vote", "faint-cells-skipped", light_cells_skipped, "lost-bodies"),
      make_faulty_tree("textbook", "geometric-centre", geometric_center, "centre-of-mass"),
      make_faulty_tree("by-radius", "unweighted-centre", unweighted_center, "centre-of-mass"),
      make_faulty_tree("warp-vote", "massless-centre-divides", massless_center_divides_by_zero,
                       "centre-of-mass"),
      make_faulty_tree("k-d", "float-centre", float_center, "cell-arithmetic"),
      make_faulty_tree("wide-angle", "moments-kept-between-calls", moments_kept_between_calls, "stale-tree"),
      make_faulty_tree("buckets", "moments-kept-between-steps", moments_kept_between_steps, "stale-tree")};
}

std::vector<TestKernel> list_opening_faults() {
  using enum TreeFault;
  return {make_faulty_tree("textbook", "theta-ignored", theta_ignored, "opening-test"),
          make_faulty_tree("buckets", "theta-not-squared", theta_not_squared, "opening-test"),
          make_faulty_tree("warp-vote", "half-width-for-side", half_width_for_side, "opening-test"),
          make_faulty_tree("textbook", "theta-a-tenth-larger", theta_10_percent_larger, "opening-test"),
          make_faulty_tree("k-d", "side-along-x", side_along_x, "opening-test"),
          make_faulty_tree("buckets", "deep-cells-shrink", deep_cell_side_halved, "opening-test"),
          make_faulty_tree("warp-vote", "first-member-votes", only_first_target_tested, "opening-test"),
          make_faulty_tree("buckets", "leaves-never-opened", leaves_never_opened, "opening-test"),
          make_faulty_tree("wide-angle", "own-cell-accepted", own_cell_accepted, "opening-test"),
          make_faulty_tree("relative", "tolerance-too-loose", tolerance_too_loose, "opening-test")};
}

std::vector<TestKernel> list_expansion_faults() {
  using enum TreeFault;
  return {
      make_faulty_tree("buckets", "quadrupole-negated", quadrupole_negated, "quadrupole"),
      make_faulty_tree("by-radius", "quadrupole-missing", quadrupole_missing, "quadrupole"),
      make_faulty_tree("offset", "quadrupole-unshifted", quadrupole_unshifted, "quadrupole"),
      make_faulty_tree("buckets", "quadrupole-a-tenth-small", quadrupole_10_percent_smaller, "quadrupole"),
      make_faulty_tree("k-d", "quadrupole-components-swapped", quadrupole_components_swapped, "quadrupole"),
      make_faulty_tree("offset", "quadrupole-missing-in-potential", quadrupole_missing_in_potential,
                       "quadrupole"),
      make_faulty_tree("textbook", "cells-unsoftened", cells_unsoftened, "softening"),
      make_faulty_tree("relative", "cells-softened-by-eps", cells_softened_by_eps, "softening"),
      make_faulty_tree("wide-angle", "cells-without-potential", cells_without_potential, "cell-potential")};
}

}  // namespace

std::vector<TestKernel> list_correct_trees() {
  std::vector<TestKernel> kernels;
  for (const TreeConfig& config : list_correct_configs()) kernels.push_back(make_tree_kernel(config));
  return kernels;
}

std::vector<TestKernel> list_faulty_trees() {
  return concatenate_kernels({list_construction_faults(), list_opening_faults(), list_expansion_faults()});
}

}  // namespace plumbline::test
