#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "model/precision.hpp"

// Floating-point operations for test kernels that are templates over float and double.
namespace plumbline::test {

template <class Real>
inline constexpr Precision type_precision = std::is_same_v<Real, float> ? Precision::f32 : Precision::f64;

/// The acceleration and potential at one body, before multiplication by G.
template <class Real>
struct FieldValue {
  Vector3<Real> acceleration;
  Real potential{};

  FieldValue& operator+=(const FieldValue& other) {
    return *this = {acceleration + other.acceleration, potential + other.potential};
  }
};

template <class To, class From>
Vector3<To> convert_vector(const Vector3<From>& vector) {
  return {static_cast<To>(vector.x), static_cast<To>(vector.y), static_cast<To>(vector.z)};
}

inline double round_to_float(double value) { return round_to_precision(value, Precision::f32); }

/// The correctly rounded 1 / sqrt(s2), plus `ulp_offset` units in the last place.
template <class Real>
Real compute_offset_rsqrt(Real s2, int ulp_offset) {
  using Wider = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;
  return std::bit_cast<Real>(std::bit_cast<Bits>(static_cast<Real>(1 / std::sqrt(Wider{s2}))) + ulp_offset);
}

/// 1 / sqrt(s2) rounded to `bit_count` significant bits, like a hardware estimate.
template <class Real>
Real estimate_rsqrt(Real s2, int bit_count) {
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t>;
  const int shift = std::numeric_limits<Real>::digits - bit_count;
  const Bits bits = std::bit_cast<Bits>(1 / std::sqrt(s2));
  return std::bit_cast<Real>((bits + (Bits{1} << (shift - 1))) >> shift << shift);
}

/// One Newton iteration for 1 / sqrt(s2).
template <class Real>
Real refine_rsqrt(Real estimate, Real s2) {
  return estimate * (Real{1.5} - Real{0.5} * s2 * estimate * estimate);
}

}  // namespace plumbline::test
