#pragma once

#include <functional>
#include <vector>

#include "properties/inputs/domain.hpp"

namespace plumbline::properties {

/// The scheme of a kernel that computes only forces, where no golden trajectory prescribes one.
inline constexpr Scheme default_scheme = Scheme::leapfrog;

using AccelerationFunction = std::function<std::vector<Vec3>(const Problem&)>;

/// Runs the stages of the scheme, without damping, and rounds the state after each. Returns early if the
/// state is not finite. Throws SafeRangeError if a stage needs the field of a state outside `domain`.
Bodies compose_steps(Problem problem, Scheme scheme, const StepParameters& step_parameters,
                     const Domain& domain, const AccelerationFunction& compute_accelerations);

/// The oracle's accelerations, rounded to double.
std::vector<Vec3> compute_reference_accelerations(const Problem& problem);

/// Steps in double precision with the oracle's accelerations.
Bodies compute_reference_steps(Problem problem, Scheme scheme, const StepParameters& step_parameters);

}  // namespace plumbline::properties
