#include "oracle/taylor_integrator.hpp"

#include <fmt/core.h>

#include <tuple>

#include "oracle/domain.hpp"
#include "support/errors.hpp"

namespace plumbline::oracle {
namespace {

// Within these ranges, coefficients 1e50 times smaller than r^-3 and G m / r^2 do not underflow.
constexpr MagnitudeRange length_range{1e-60, 1e60};
constexpr MagnitudeRange gm_range{1e-100, 1e100};

// The square of a step size must be a normal double.
constexpr MagnitudeRange time_range{1e-140, 1e140};

}  // namespace

void require_system_in_taylor_range(const Bodies& bodies, const ForceLaw& law) {
  require_valid_law(law);
  if (bodies.empty()) throw InputError("N = 0; a trajectory requires at least one body");
  double max_length = std::sqrt(law.eps2);
  double max_mass = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    require_valid_body(i, bodies[i]);
    if (const Vec3& v = bodies[i].velocity; !is_finite(v)) {
      throw InputError(
          fmt::format("body {} has velocity ({}, {}, {}); expected finite values", i, v.x, v.y, v.z));
    }
    max_length = std::max(max_length, compute_max_norm(bodies[i].position));
    max_mass = std::max(max_mass, bodies[i].mass);
  }
  require_magnitude_in_range("for the Taylor method, the largest coordinate or eps", max_length,
                             length_range);
  require_magnitude_in_range("for the Taylor method, G times the largest mass", law.g * max_mass, gm_range);
}

void require_time_in_taylor_range(double time) {
  require_magnitude_in_range("for the Taylor method, |t|", std::abs(time), time_range);
}

void throw_collision_error(const std::vector<BasicBody<DoubleDouble>>& bodies, double time) {
  std::tuple<double, std::size_t, std::size_t> closest_pair{INFINITY, 0, 0};
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = i + 1; j < bodies.size(); ++j) {
      closest_pair = std::min(closest_pair,
                              {norm(convert_vector<double>(bodies[j].position - bodies[i].position)), i, j});
    }
  }
  const auto [distance, first_index, second_index] = closest_pair;
  throw InputError(
      fmt::format("bodies {} and {} collide at t = {:.15g}: their distance is {:.1e} and decreasing",
                  first_index, second_index, time, distance));
}

double estimate_exp2(double exponent) {
  const double integer_part = std::floor(exponent);
  const double fraction = exponent - integer_part;
  return std::ldexp(1 + fraction * (2 + fraction) / 3, static_cast<int>(integer_part));
}

}  // namespace plumbline::oracle
