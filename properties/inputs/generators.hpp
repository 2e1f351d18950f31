#pragma once

#include <array>

#include "model/kernel.hpp"
#include "plumbline/core/random.hpp"

// Random problems for the unrestricted domain, not yet adapted to a contract. G, eps2 and the masses use the
// full significand.
namespace plumbline::properties {

enum class SystemFamily {
  cluster,
  binaries,
  off_origin,
  mass_ratios,
  lattice,
  line,
  clumps,
  massless,
  coincident
};
constexpr auto list_enum_names(SystemFamily) {
  return std::array{"cluster", "binaries", "off-origin", "mass ratios", "lattice",
                    "line",    "clumps",   "massless",   "coincident"};
}

struct GeneratorConfig {
  SystemFamily family = SystemFamily::cluster;
  std::size_t body_count = 1;
  bool is_softened = false;  ///< SystemFamily::coincident is always softened.
  bool potential_requested = false;
};

/// `precision` determines the dynamic range of distances and masses.
Problem generate_problem(const GeneratorConfig& config, Precision precision, Random& random);

/// A softened system near the origin whose masses, distances and speeds are distinct and close to 1.
Problem make_nominal_problem(std::size_t body_count, Random& random);

/// The same with the masses divided by `body_count`, so that the dynamical time is close to 1.
Problem make_nominal_step_problem(std::size_t body_count, Random& random);

/// A vector with a uniform direction and a log-uniform length in [2^low_exponent, 2^high_exponent).
Vec3 sample_offset(int low_exponent, int high_exponent, Random& random);

/// The binary exponents within which no common formulation of the pair term overflows or underflows.
struct ExponentRange {
  int distance = 0;  ///< Distances range from 2^-distance to 2^distance.
  int min_mass_exponent = 0;
  int max_mass_exponent = 0;
  int g = 0;  ///< G ranges from 2^-g to 2^g.
};

/// An f64 kernel may start its reciprocal square root from a float estimate, so r^2 stays in a float's range.
constexpr ExponentRange get_exponent_range(Precision precision) {
  return precision == Precision::f32 ? ExponentRange{19, -56, 24, 6} : ExponentRange{58, -200, 140, 40};
}

/// Multiplies the positions and eps by `length_factor`, and the masses by `mass_factor`.
Problem scale_problem(Problem problem, double length_factor, double mass_factor);

Problem translate_problem(Problem problem, const Vec3& offset);

}  // namespace plumbline::properties
