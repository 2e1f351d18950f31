#include "properties/tree/shapes.hpp"

#include <array>
#include <cmath>

#include "model/initial_conditions.hpp"

namespace plumbline::properties::tree {
namespace {

constexpr std::size_t background_body_count = 100;

/// The scale of the shapes that need a wide range of distances.
constexpr double large_scale = 0x1p12;

/// Bodies with masses between 1/2 and 2, uniform in a ball around the origin.
Bodies make_random_ball(std::size_t body_count, double radius, Random& random) {
  Bodies bodies(body_count);
  for (Body& body : bodies) {
    body = {.position = radius * random.sample_unit_ball(), .mass = random.sample_log_uniform(-1, 1)};
  }
  return bodies;
}

DegenerateShape make_coincident_shape(std::string_view name, std::size_t coincident_count,
                                      std::size_t other_count, Random& random) {
  Bodies bodies = make_random_ball(coincident_count + other_count, 1, random);
  for (std::size_t i = 1; i < coincident_count; ++i) bodies[i].position = bodies[0].position;
  return {.name = name, .bodies = bodies, .needs_softening = true};
}

/// The compact cluster is next to the origin, because only there is `spacing` representable.
DegenerateShape make_compact_shape(std::string_view name, std::size_t cluster_body_count, double spacing,
                                   Random& random) {
  Bodies bodies = make_random_ball(cluster_body_count + background_body_count, large_scale, random);
  const Bodies lattice = make_cubic_lattice(4, 1);
  const Vec3 corner = 2 * spacing * random.sample_unit_vector();
  for (std::size_t i = 0; i < cluster_body_count; ++i)
    bodies[i].position = corner + 4 * spacing * lattice[i].position;
  return {name, bodies, large_scale};
}

/// A few bodies at each of many scales, so that every level of a deep tree branches.
DegenerateShape make_nested_shape(Random& random) {
  Bodies bodies;
  for (int level = 22; level >= 0; --level) {
    for (Body body : make_random_ball(6, 1, random)) {
      const double radius = std::ldexp(large_scale * random.sample_uniform(0.5, 1), -level);
      body.position = radius * random.sample_unit_vector();
      bodies.push_back(body);
    }
  }
  return {"bodies nested over 23 powers of two", bodies, large_scale};
}

struct DeepTreeConfig {
  int level_count = 0;
  std::size_t octant_body_count = 0;
  double diagonal =
      0;  ///< The root cell spans from the origin to this value on each axis; it may be negative.
};

/// At every level all eight octants are occupied, and the one at the origin is subdivided. A traversal that
/// visits that octant first adds seven entries per level to its stack.
DegenerateShape make_deep_tree_shape(const DeepTreeConfig& config, Random& random) {
  const double diagonal = config.diagonal;
  Bodies bodies{{.position = {}, .mass = 1}, {.position = {diagonal, diagonal, diagonal}, .mass = 1}};
  const Bodies octants = make_cubic_lattice(2, 1);
  for (int level = config.level_count - 1; level >= 0; --level) {
    for (const Body& octant : std::span(octants).subspan(1)) {
      for (Body body : make_random_ball(config.octant_body_count, 0.125, random)) {
        body.position =
            std::ldexp(diagonal, -level) * (body.position + octant.position + Vec3{0.25, 0.25, 0.25});
        bodies.push_back(body);
      }
    }
  }
  return {"a deep tree that branches fully", bodies, std::abs(diagonal)};
}

DegenerateShape make_outlier_shape(Random& random) {
  constexpr double scale = 0x1p-9;
  Bodies bodies = make_random_ball(background_body_count, scale, random);
  bodies[0].position = 0x1p16 * random.sample_unit_vector();
  return {"a far outlier", bodies, scale};
}

/// Bodies on an axis-aligned line or plane.
DegenerateShape make_subspace_shape(std::string_view name, std::size_t dimension_count, Random& random) {
  Bodies bodies = make_random_ball(background_body_count, 1, random);
  const std::size_t first_axis = random.sample_index(3);
  const double fixed_coordinate = random.sample_index(2) == 0 ? 0 : random.sample_uniform(-1, 1);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].position[first_axis] = (2 * i + random.sample_uniform()) / bodies.size() - 1;
    for (std::size_t axis = dimension_count; axis < 3; ++axis) {
      bodies[i].position[(first_axis + axis) % 3] = fixed_coordinate;
    }
  }
  return {name, bodies};
}

DegenerateShape make_lattice_shape(Random& random) {
  Bodies bodies = scale_positions(make_cubic_lattice(5, 1), 1.25);
  for (Body& body : bodies) {
    body.position = round_to_precision(body.position, Precision::f32);
    body.mass = random.sample_log_uniform(-1, 1);
  }
  return {"a lattice on the cells' faces", shuffle_bodies(bodies, random)};
}

DegenerateShape make_half_massless_shape(Random& random) {
  Bodies bodies = make_random_ball(2 * background_body_count, 1, random);
  for (Body& body : bodies) body.mass = body.position.x > 0 ? body.mass : 0;
  return {.name = "massless bodies", .bodies = bodies, .has_tracer_mass = false};
}

}  // namespace

void add_tracers(Bodies& bodies, const TracerBall& ball, Random& random) {
  for (std::size_t k = 0; k < ball.body_count; ++k) {
    bodies.push_back({.position = ball.center + ball.radius * random.sample_unit_ball()});
  }
}

void add_root_corners(Bodies& bodies, double half_side, Random& random) {
  for (const double factor : {-half_side, half_side}) {
    const Vec3 corner{random.sample_uniform(0.5, 1), random.sample_uniform(0.5, 1),
                      random.sample_uniform(0.5, 1)};
    bodies.push_back({.position = factor * corner});
  }
}

Bodies shuffle_bodies(const Bodies& bodies, Random& random) {
  Bodies shuffled;
  shuffled.reserve(bodies.size());
  for (const std::size_t index : random.sample_permutation(bodies.size())) shuffled.push_back(bodies[index]);
  return shuffled;
}

Bodies clear_masses(Bodies bodies) {
  for (Body& body : bodies) body.mass = 0;
  return bodies;
}

Bodies scale_positions(Bodies bodies, double factor) {
  for (Body& body : bodies) body.position = factor * body.position;
  return bodies;
}

std::span<const Distribution> list_distributions() {
  static constexpr std::array distributions{Distribution{"plummer", plummer_sphere},
                                            Distribution{"cube", make_uniform_cube},
                                            Distribution{"clumps", make_clumps}};
  return distributions;
}

std::vector<DegenerateShape> make_degenerate_shapes(Precision precision, Random& random) {
  const double min_spacing = precision == Precision::f32 ? 0x1p-17 : 0x1p-33;
  return {
      make_coincident_shape("two coincident bodies", 2, background_body_count, random),
      make_coincident_shape("300 coincident bodies", 300, background_body_count, random),
      make_coincident_shape("all bodies at one point", 70, 0, random),
      make_compact_shape("a very tight binary", 2, min_spacing, random),
      make_compact_shape("a very compact cluster", 64, min_spacing, random),
      make_nested_shape(random),
      make_deep_tree_shape({.level_count = 22, .octant_body_count = 2, .diagonal = large_scale}, random),
      make_deep_tree_shape({.level_count = 22, .octant_body_count = 2, .diagonal = -large_scale}, random),
      make_deep_tree_shape({.level_count = 11, .octant_body_count = 17, .diagonal = large_scale}, random),
      make_deep_tree_shape({.level_count = 11, .octant_body_count = 17, .diagonal = -large_scale}, random),
      make_outlier_shape(random),
      make_subspace_shape("bodies on a line", 1, random),
      make_subspace_shape("bodies in a plane", 2, random),
      make_lattice_shape(random),
      make_half_massless_shape(random)};
}

}  // namespace plumbline::properties::tree
