#pragma once

#include <span>
#include <string_view>

#include "model/kernel.hpp"
#include "plumbline/core/random.hpp"

// Special configurations that select a kernel's fast paths or that kernels often handle incorrectly.
namespace plumbline::properties {

/// A transformation of a nominal problem.
struct EdgeCase {
  std::string_view name;
  void (*transform_problem)(Problem&);
  bool needs_softening = false;  ///< The result has coincident bodies.
};

std::span<const EdgeCase> list_edge_cases();

/// Transforms only `bodies`, a subrange of problem.bodies. The force law is not changed.
void apply_to_subrange(const EdgeCase& edge_case, const Problem& problem, std::span<Body> bodies);

/// A nominal problem with up to three edge cases, each applied to all bodies or to a random subrange. This
/// detects a kernel that selects a fast path from a subset of the bodies and applies it to the others.
Problem generate_combined_edge_cases(std::size_t body_count, Random& random);

}  // namespace plumbline::properties
