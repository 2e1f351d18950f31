#include "oracle/domain.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace plumbline::oracle {

void throw_coincident_bodies_error(std::size_t first_index, std::size_t second_index) {
  throw InputError(
      fmt::format("bodies {} and {} coincide and eps = 0, so the force between them is undefined",
                  std::min(first_index, second_index), std::max(first_index, second_index)));
}

void throw_invalid_body_error(std::size_t index, const Body& body) {
  const auto& [x, y, z] = body.position;
  throw InputError(
      fmt::format("body {} has mass {} and position ({}, {}, {}); expected finite values and a mass >= 0",
                  index, body.mass, x, y, z));
}

void throw_field_range_error(std::size_t target_index) {
  throw InputError(fmt::format(
      "the field at body {} is outside the oracle's range; expected a magnitude between 1e-288 and "
      "1e308, and softened distances of at least 1e-120 times the largest coordinate",
      target_index));
}

void require_magnitude_in_range(const char* quantity, double value, const MagnitudeRange& range) {
  if (value == 0 || (value >= range.min && value <= range.max)) return;
  throw InputError(fmt::format("{} = {:g}; expected a value between {:g} and {:g}, so change the units",
                               quantity, value, range.min, range.max));
}

void require_valid_law(const ForceLaw& law) {
  if (!std::isfinite(law.g) || law.g <= 0) {
    throw InputError(fmt::format("G = {}; expected a finite value > 0", law.g));
  }
  if (!std::isfinite(law.eps2) || law.eps2 < 0) {
    throw InputError(fmt::format("eps2 = {}; expected a finite value >= 0", law.eps2));
  }
}

}  // namespace plumbline::oracle
