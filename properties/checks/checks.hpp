#pragma once

#include "properties/execution/check_context.hpp"

// The checks of direct sums, which also run on trees at theta = 0. properties/suite/registry.cpp lists the
// name, description and requirements of each.
namespace plumbline::properties::checks {

void check_with_sanitizer(CheckContext& context);
void check_dense_systems(CheckContext& context);
void check_rsqrt_accuracy(CheckContext& context);
void check_single_source(CheckContext& context);
void check_edge_cases(CheckContext& context);
void check_combined_edge_cases(CheckContext& context);
void check_pair_coverage(CheckContext& context);
void check_golden_forces(CheckContext& context);
void check_snapshot(CheckContext& context);

void check_statelessness(CheckContext& context);
void check_determinism(CheckContext& context);

void check_oracle_agreement(CheckContext& context);
void check_potential(CheckContext& context);
void check_net_force(CheckContext& context);
void check_permutation(CheckContext& context);
void check_translation(CheckContext& context);
void check_rotation(CheckContext& context);
void check_scaling(CheckContext& context);
void check_superposition(CheckContext& context);
void check_massless_body(CheckContext& context);

void check_steps(CheckContext& context);
void check_momentum(CheckContext& context);
void check_energy(CheckContext& context);
void check_time_reversal(CheckContext& context);
void check_golden_trajectories(CheckContext& context);
void check_convergence(CheckContext& context);

}  // namespace plumbline::properties::checks
