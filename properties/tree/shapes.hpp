#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "model/precision.hpp"
#include "plumbline/core/bodies.hpp"
#include "plumbline/core/random.hpp"

// Arrangements of bodies for the tree checks.
//
// Distances stay between 2^-17 and 2^17 in single precision, because a typical quadrupole term computes r^-7.
namespace plumbline::properties::tree {

struct TracerBall {
  Vec3 center;
  double radius = 0;
  std::size_t body_count = 0;
};

/// Appends massless bodies. Targets come in compact groups, because a tree with a group traversal accepts a
/// cell only if it is far from the whole group.
void add_tracers(Bodies& bodies, const TracerBall& ball, Random& random);

/// Appends two massless bodies at opposite corners of a random box around the origin, which determine the
/// root cell.
void add_root_corners(Bodies& bodies, double half_side, Random& random);

Bodies shuffle_bodies(const Bodies& bodies, Random& random);
Bodies clear_masses(Bodies bodies);
Bodies scale_positions(Bodies bodies, double factor);

struct Distribution {
  std::string_view name;
  Bodies (*make_bodies)(std::size_t body_count, Random& random);
};

/// The Plummer sphere, the uniform cube and clumps.
std::span<const Distribution> list_distributions();

/// An edge case for the construction of a tree. The bodies that form the edge case come first.
struct DegenerateShape {
  std::string_view name;
  Bodies bodies;
  double scale = 1;  ///< All bodies except outliers are within twice this distance of the origin.
  bool needs_softening = false;
  bool has_tracer_mass = true;  ///< See Probe.
};

std::vector<DegenerateShape> make_degenerate_shapes(Precision precision, Random& random);

}  // namespace plumbline::properties::tree
