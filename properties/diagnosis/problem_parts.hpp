#pragma once

#include <algorithm>
#include <cstddef>

#include "plumbline/core/problem.hpp"

// Problems that combine parts of two others, to find the part that a fault depends on.
namespace plumbline::properties::diagnostics {

enum class ProblemPart { bodies, positions, masses, law };

/// Copies `part` from `source` into `problem`, for the body indices that both have.
inline Problem replace_part(Problem problem, ProblemPart part, const Problem& source) {
  if (part == ProblemPart::law) problem.law = source.law;
  for (std::size_t i = 0; i < std::min(problem.bodies.size(), source.bodies.size()); ++i) {
    if (part == ProblemPart::bodies) problem.bodies[i] = source.bodies[i];
    if (part == ProblemPart::positions) problem.bodies[i].position = source.bodies[i].position;
    if (part == ProblemPart::masses) problem.bodies[i].mass = source.bodies[i].mass;
  }
  return problem;
}

}  // namespace plumbline::properties::diagnostics
