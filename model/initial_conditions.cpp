#include "model/initial_conditions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace plumbline {
namespace {

// The sampling follows Aarseth, Henon and Wielen (1974), for a sphere of scale length 1.
double sample_plummer_radius(Random& random) {
  while (true) {
    // The largest of three uniform numbers is distributed as the cube root of one.
    const double cube_root =
        std::max({random.sample_uniform(), random.sample_uniform(), random.sample_uniform()});
    if (cube_root * cube_root * cube_root < 0.999) return cube_root / std::sqrt(1 - cube_root * cube_root);
  }
}

double sample_escape_speed_fraction(Random& random) {
  while (true) {
    const double fraction = random.sample_uniform();
    const double complement = 1 - fraction * fraction;
    if (random.sample_uniform(0, 0.1) <
        fraction * fraction * complement * complement * complement * std::sqrt(complement))
      return fraction;
  }
}

}  // namespace

Bodies plummer_sphere(std::size_t body_count, Random& random) {
  constexpr double scale_length = 3 * std::numbers::pi / 16;
  Bodies bodies(body_count);
  for (Body& body : bodies) {
    const double radius = sample_plummer_radius(random);
    const double escape_speed = std::sqrt(2 / (scale_length * std::sqrt(1 + radius * radius)));
    const double speed = sample_escape_speed_fraction(random) * escape_speed;
    body = {scale_length * radius * random.sample_unit_vector(), speed * random.sample_unit_vector(),
            1.0 / body_count};
  }
  return bodies;
}

Bodies make_uniform_cube(std::size_t body_count, Random& random) {
  Bodies bodies(body_count);
  for (Body& body : bodies) {
    body = {.position = {random.sample_uniform(), random.sample_uniform(), random.sample_uniform()},
            .mass = 1.0 / body_count};
  }
  return bodies;
}

Bodies make_clumps(std::size_t body_count, Random& random) {
  struct Clump {
    Vec3 center;
    double size = 0;
  };
  std::vector<Clump> clumps(std::clamp<std::size_t>(body_count / 32, 2, 50));
  for (Clump& clump : clumps) clump = {random.sample_unit_ball(), random.sample_log_uniform(-8, -4)};
  Bodies bodies(body_count);
  for (Body& body : bodies) {
    const Clump& clump = clumps[random.sample_index(clumps.size())];
    const double radius = clump.size * sample_plummer_radius(random);
    body = {.position = clump.center + radius * random.sample_unit_vector(),
            .mass = random.sample_log_uniform(-3, 2) / body_count};
  }
  return bodies;
}

Bodies make_cubic_lattice(std::size_t side_count, double mass) {
  const auto get_coordinate = [side_count](std::size_t index) {
    return static_cast<double>(index % side_count) / side_count;
  };
  Bodies bodies(side_count * side_count * side_count);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i] = {.position = {get_coordinate(i), get_coordinate(i / side_count),
                              get_coordinate(i / side_count / side_count)},
                 .mass = mass};
  }
  return bodies;
}

}  // namespace plumbline
