#pragma once

#include "model/kernel.hpp"

namespace plumbline::properties {

/// The range of the distances and masses in a system.
struct SystemExtent {
  bool is_finite = true;  ///< If false, the distances and minimum masses keep their defaults.
  bool has_coincident_bodies = false;
  double min_distance = 1;  ///< The smallest nonzero distance; 1 if there is none.
  double diameter = 0;      ///< The diagonal of the bounding box, an upper bound on every distance.
  double min_mass = 1;      ///< The smallest positive mass; 1 if there is none.
  double second_min_mass = 1;
  double max_mass = 0;
  double total_mass = 0;
};

SystemExtent compute_extent(const Bodies& bodies);

/// Whether no common formulation of the pair term can overflow or underflow. This covers any order of the
/// products, the sixth power of the distance, and the force divided by the target's mass.
bool is_in_safe_range(const SystemExtent& extent, const ForceLaw& law, const Contract& contract);

}  // namespace plumbline::properties
