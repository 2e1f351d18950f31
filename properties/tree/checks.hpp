#pragma once

#include "properties/execution/check_context.hpp"

// The checks for a contract with method = "tree". They run in this order, because the diagnosis of each
// assumes that the previous ones passed.
namespace plumbline::properties::tree {

void check_exact_mode(CheckContext& context);
void check_single_source(CheckContext& context);
void check_far_cluster(CheckContext& context);
void check_degenerate_shapes(CheckContext& context);
void check_opening(CheckContext& context);
void check_own_cell(CheckContext& context);
void check_accuracy(CheckContext& context);
void check_trajectory(CheckContext& context);

}  // namespace plumbline::properties::tree
