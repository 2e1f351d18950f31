#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "plumbline/core/bodies.hpp"

// The inputs that the oracle rejects in every number type. All errors are of type InputError.
namespace plumbline::oracle {

[[noreturn]] void throw_coincident_bodies_error(std::size_t first_index, std::size_t second_index);
[[noreturn]] void throw_invalid_body_error(std::size_t index, const Body& body);
[[noreturn]] void throw_field_range_error(std::size_t target_index);

void require_valid_law(const ForceLaw& law);

struct MagnitudeRange {
  double min = 0;
  double max = 0;
};

/// Throws unless `value` is 0 or within `range`. The message calls the value `quantity`.
void require_magnitude_in_range(const char* quantity, double value, const MagnitudeRange& range);

inline double compute_max_norm(const Vec3& a) {
  return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)});
}

inline bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

inline void require_valid_body(std::size_t index, const Body& body) {
  if (!is_finite(body.position) || !std::isfinite(body.mass) || body.mass < 0)
    throw_invalid_body_error(index, body);
}

}  // namespace plumbline::oracle
