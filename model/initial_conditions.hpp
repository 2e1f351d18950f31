#pragma once

#include <cstddef>

#include "plumbline/core/initial_conditions.hpp"

// Systems with a total mass and a size of about 1. They are bit-identical on every machine.
namespace plumbline {

/// Returns `body_count` equal masses at rest, uniformly distributed in [0, 1)^3.
Bodies make_uniform_cube(std::size_t body_count, Random& random);

/// Returns `body_count` unequal masses at rest, in up to 50 Plummer spheres of different sizes inside the
/// unit ball.
Bodies make_clumps(std::size_t body_count, Random& random);

/// side_count^3 bodies at rest at (i, j, k) / side_count, with x varying fastest.
Bodies make_cubic_lattice(std::size_t side_count, double mass);

}  // namespace plumbline
