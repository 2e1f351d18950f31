#pragma once

#include <optional>

#include "plumbline/core/bodies.hpp"

// The closest distance between bodies, in about N log N time for any distribution. Positions must be finite.
namespace plumbline::properties {

struct Spacing {
  bool has_coincident_pair = false;
  std::optional<double> min_distance;  ///< The smallest distance above 0.
};

Spacing compute_spacing(const Bodies& bodies);

bool has_coincident_bodies(const Bodies& bodies);

}  // namespace plumbline::properties
