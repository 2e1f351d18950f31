#pragma once

#include <cstddef>

#include "plumbline/core/bodies.hpp"
#include "plumbline/core/random.hpp"

namespace plumbline {

/// Returns a Plummer sphere of `body_count` equal masses in equilibrium, in N-body units (G = 1, total mass
/// 1, energy near -1/4), truncated at 99.9% of the mass. The result is bit-identical on every machine.
Bodies plummer_sphere(std::size_t body_count, Random& random);

}  // namespace plumbline
