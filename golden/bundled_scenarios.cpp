// Every name, description, number and seed in this file determines the bytes of golden/data.
#include <cmath>
#include <numbers>

#include "golden/scenario_config.hpp"
#include "model/initial_conditions.hpp"

namespace plumbline::golden {
namespace {

std::vector<TrajectoryConfig> make_default_trajectories(double dt, std::uint64_t step_count) {
  constexpr std::uint64_t checkpoint_count = 12;
  return make_trajectory_configs(dt, choose_checkpoint_steps(step_count, checkpoint_count));
}

/// Returns two bodies at the apocenter of an orbit with semi-major axis 1 and period 2 pi, in a plane that
/// contains no coordinate axis.
Bodies make_kepler_orbit(double eccentricity) {
  const Vec3 offset = (1 + eccentricity) / 7 * Vec3{2, 3, 6};
  const Vec3 velocity = std::sqrt((1 - eccentricity) / (1 + eccentricity)) / 7 * Vec3{6, 2, -3};
  return {{-0.25 * offset, -0.25 * velocity, 0.75}, {0.75 * offset, 0.75 * velocity, 0.25}};
}

Bodies make_figure_eight() {
  const Vec3 velocity{0.347116888118926938242776920320, 0.532724945388030229262027987692, 0};
  return {{{-1, 0, 0}, velocity, 1},
          {{1, 0, 0}, velocity, 1},
          {{0, 0, 0}, {-2 * velocity.x, -2 * velocity.y, 0}, 1}};
}

Bodies make_burrau_problem() { return {{{1, 3, 0}, {}, 3}, {{-2, -1, 0}, {}, 4}, {{1, -1, 0}, {}, 5}}; }

Bodies make_pleiades_problem() {
  return {{{3, 3, 0}, {}, 1},          {{3, -3, 0}, {}, 2},
          {{-1, 2, 0}, {}, 3},         {{-3, 0, 0}, {0, -1.25, 0}, 4},
          {{2, 0, 0}, {0, 1, 0}, 5},   {{-2, -4, 0}, {1.75, 0, 0}, 6},
          {{2, 4, 0}, {-1.5, 0, 0}, 7}};
}

Bodies make_outer_solar_system() {
  return {{{0, 0, 0}, {0, 0, 0}, 1.00000597682},
          {{-3.5023653, -3.8169847, -1.5507963}, {0.00565429, -0.00412490, -0.00190589}, 0.000954786104043},
          {{9.0755314, -3.0458353, -1.6483708}, {0.00168318, 0.00483525, 0.00192462}, 0.000285583733151},
          {{8.3101420, -16.2901086, -7.2521278}, {0.00354178, 0.00137102, 0.00055029}, 0.0000437273164546},
          {{11.4707666, -25.7294829, -10.8169456}, {0.00288930, 0.00114527, 0.00039677}, 0.0000517759138449},
          {{-15.5387357, -25.2225594, -3.1902382}, {0.00276725, -0.00170702, -0.00136504}, 1 / 1.3e8}};
}

Bodies make_seeded_plummer_sphere(std::size_t body_count) {
  Random random(1, "golden", body_count);
  return plummer_sphere(body_count, random);
}

std::vector<ScenarioConfig> make_few_body_configs() {
  constexpr double kepler_period = 2 * std::numbers::pi;
  return {
      {"kepler-circular",
       "Masses 3/4 and 1/4 on a circular orbit of period 2 pi",
       make_kepler_orbit(0),
       {},
       make_default_trajectories(1.0 / 32, 400),
       {0.25, 0.5, 1, 2, kepler_period}},
      {"kepler-eccentric",
       "Masses 3/4 and 1/4 with eccentricity 0.9 and period 2 pi, from the apocentre",
       make_kepler_orbit(0.9),
       {},
       make_default_trajectories(0.008, 500),
       {0.25, 0.5, 1, 2, kepler_period}},
      {"figure-eight",
       "Three unit masses on the figure-eight orbit",
       make_figure_eight(),
       {},
       make_default_trajectories(0.0125, 500),
       {0.25, 0.5, 1, 2, 6.32591398292621167758900033397}},
      {"burrau",
       "Burrau's problem: masses 3, 4 and 5 fall from rest",
       make_burrau_problem(),
       {},
       make_default_trajectories(0.0035, 500),
       {0.25, 0.5, 1, 10, 70}},
      {"pleiades",
       "The Pleiades problem of the IVP test set",
       make_pleiades_problem(),
       {},
       make_default_trajectories(0.003, 500),
       {0.125, 0.25, 0.5, 1, 3}},
      {"outer-solar-system",
       "The Sun, the giant planets and Pluto, in solar masses, AU and days",
       make_outer_solar_system(),
       {.g = 2.95912208286e-4},
       make_default_trajectories(40, 500),
       {256, 512, 1024, 4096, 200'000}},
  };
}

std::vector<ScenarioConfig> make_many_body_configs() {
  constexpr ForceLaw cluster_law{.g = 1, .eps2 = 0.05 * 0.05};
  return {
      {"plummer-16",
       "A softened Plummer sphere, run past the horizon of single precision",
       make_seeded_plummer_sphere(16),
       cluster_law,
       make_default_trajectories(0.025, 500),
       {0.0625, 0.125, 0.25, 0.5, 1}},
      {"plummer-64",
       "A softened Plummer sphere",
       make_seeded_plummer_sphere(64),
       cluster_law,
       make_default_trajectories(1.0 / 64, 256),
       {0.0625, 0.125, 0.25, 0.5, 1}},
      {"plummer-1024", "A softened Plummer sphere, with the step customary for tree codes",
       make_seeded_plummer_sphere(1024), cluster_law,
       make_trajectory_configs(0.025, choose_checkpoint_steps(8, 8))},
      {"lattice-4096",
       "A 16 x 16 x 16 lattice of masses of 100 collapses from rest",
       make_cubic_lattice(16, 100),
       {.g = 1, .eps2 = 0.01 * 0.01},
       make_trajectory_configs(0.001, {0, 1, 10})},
  };
}

}  // namespace

std::vector<ScenarioConfig> make_bundled_configs() {
  std::vector<ScenarioConfig> configs = make_few_body_configs();
  configs.append_range(make_many_body_configs());
  return configs;
}

}  // namespace plumbline::golden
