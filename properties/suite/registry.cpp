#include "properties/suite/registry.hpp"

#include <array>

#include "properties/checks/checks.hpp"
#include "properties/tree/checks.hpp"

namespace plumbline::properties {
namespace {

constexpr CapabilitySet direct_sum{Capability::direct_sum};
constexpr CapabilitySet tree_method{Capability::tree};

// To add a check, write its function, add a row here, and describe it in docs/checks.md.
// clang-format off
constexpr std::array check_table{
    Check{"inspection", "The sanitizers find no data race, divergent barrier, invalid access or undefined behavior",
          checks::check_with_sanitizer, {}, SeedDependence::seeded, "race detector"},
    Check{"dense", "Every body is within its error bound, at every small N and around common tile sizes",
          checks::check_dense_systems, direct_sum},
    Check{"root", "The reciprocal square root is as accurate as declared",
          checks::check_rsqrt_accuracy, direct_sum},
    Check{"one-source", "Single pair terms are accurate over many decades of distance, mass, G and eps",
          checks::check_single_source, direct_sum},
    Check{"edge-cases", "Exact zeros, coincident and massless bodies, lines, planes and extreme units",
          checks::check_edge_cases, direct_sum},
    Check{"tree-exact", "At theta = 0, degenerate systems give the direct sum",
          tree::check_exact_mode, {Capability::tree, Capability::direct_sum}},
    Check{"tree-lone-source", "A single source gives its direct force at any theta",
          tree::check_single_source, tree_method},
    Check{"tree-far-cluster", "A distant cluster is within the truncation error of the declared order",
          tree::check_far_cluster, tree_method},
    Check{"tree-awkward", "The single-source and distant-cluster bounds hold in degenerate systems",
          tree::check_degenerate_shapes, tree_method},
    Check{"tree-opening", "No cell is accepted at an angle larger than theta",
          tree::check_opening, tree_method},
    Check{"tree-own-cell", "No cell that contains its target is accepted",
          tree::check_own_cell, tree_method},
    Check{"tree-accuracy", "The error quantiles are within the declared ones",
          tree::check_accuracy, tree_method},
    Check{"tree-trajectory", "A star cluster's orbits deviate no more than the force errors explain",
          tree::check_trajectory, tree_method, SeedDependence::unseeded},
    Check{"independence", "The output does not depend on previous calls",
          checks::check_statelessness, direct_sum},
    Check{"steps", "Single steps match the oracle's step from the same state",
          checks::check_steps, direct_sum},
    Check{"census", "Every pair is summed exactly once",
          checks::check_pair_coverage, direct_sum, SeedDependence::unseeded},
    Check{"mixtures", "Several edge cases at once, each on a subrange of the bodies",
          checks::check_combined_edge_cases, direct_sum},
    Check{"determinism", "Equal inputs give bit-identical outputs, if declared",
          checks::check_determinism, {Capability::determinism}},
    Check{"oracle", "The field matches the oracle's on generated systems",
          checks::check_oracle_agreement, direct_sum},
    Check{"potential", "The potential matches the oracle's on generated systems, if declared",
          checks::check_potential, {Capability::direct_sum, Capability::potential}},
    Check{"permutation", "The field does not depend on the order of the bodies",
          checks::check_permutation, direct_sum},
    Check{"translation", "The field does not depend on the origin",
          checks::check_translation, direct_sum},
    Check{"rotation", "The field rotates and reflects with the system",
          checks::check_rotation, direct_sum},
    Check{"scaling", "The field scales with length, mass and G",
          checks::check_scaling, direct_sum},
    Check{"superposition", "The field is linear in the masses",
          checks::check_superposition, {Capability::direct_sum, Capability::variable_masses}},
    Check{"massless-body", "Inserting a massless body does not change the field",
          checks::check_massless_body, {Capability::direct_sum, Capability::massless_bodies}},
    Check{"net-force", "The net force and the net torque are zero",
          checks::check_net_force, direct_sum},
    Check{"golden-forces", "The field of each golden scenario matches the stored one",
          checks::check_golden_forces, direct_sum, SeedDependence::unseeded},
    Check{"momentum", "Linear and angular momentum change as in the oracle's steps",
          checks::check_momentum, direct_sum, SeedDependence::unseeded},
    Check{"energy", "Each step changes the energy as the oracle's step does",
          checks::check_energy, direct_sum, SeedDependence::unseeded},
    Check{"time-reversal", "A leapfrog step with negated velocities restores the positions",
          checks::check_time_reversal,
          {Capability::direct_sum, Capability::reversible_steps, Capability::uniform_precision}},
    Check{"free-runs", "Entire golden trajectories stay within a multiple of the deviation of perturbed runs",
          checks::check_golden_trajectories, direct_sum, SeedDependence::unseeded},
    Check{"convergence", "The error decreases with the step length at the scheme's order",
          checks::check_convergence,
          {Capability::direct_sum, Capability::variable_step_length, Capability::convergent_steps},
          SeedDependence::unseeded},
    Check{"snapshot", "The field of the user's snapshot matches the oracle's",
          checks::check_snapshot, {Capability::direct_sum, Capability::snapshot}, SeedDependence::unseeded},
};
// clang-format on

}  // namespace

std::span<const Check> list_checks() { return check_table; }

std::vector<Check> select_checks(const KernelUnderTest& kernel, const SuiteConfig& config) {
  const CapabilitySet capabilities = collect_capabilities(kernel, config);
  std::vector<Check> selected_checks;
  for (const Check& check : check_table) {
    if (config.omit_unseeded_checks && check.seed_dependence == SeedDependence::unseeded) continue;
    if (match_requirements(check.requirements, capabilities).is_applicable) selected_checks.push_back(check);
  }
  return selected_checks;
}

}  // namespace plumbline::properties
