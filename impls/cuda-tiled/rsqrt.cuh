// Policies that compute 1/r and 1/r^3 from r^2. Errors are in unit roundoffs, u; see docs/tolerances.md.
#pragma once

#include <cuda_runtime.h>

namespace plumbline::tiled {

/// 1/r and 1/r^3. A policy may omit a constant factor from both, which its scale_sum() applies at the end.
template <class Real>
struct InversePowers {
  Real inverse_r;
  Real inverse_r3;
};

/// Returns 1 / sqrt(value) with a relative error of at most 2^-22.9. rsqrtf would add three instructions to
/// handle subnormal arguments.
__device__ __forceinline__ float approximate_rsqrt(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// Estimates 1 / sqrt(value). The instruction reads and writes only the upper 32 bits, so the result has
/// about 20 correct bits.
__device__ __forceinline__ double approximate_rsqrt(double value) {
  double result;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(value));
  return result;
}

/// Computes the reciprocal square root and its cube in float. Differences and sums have the type `Storage`.
template <class Storage>
struct FloatRsqrt {
  using Real = Storage;

  static __device__ __forceinline__ InversePowers<Real> compute_inverse_powers(Real r2) {
    const float inverse_r = approximate_rsqrt(static_cast<float>(r2));
    return {inverse_r, inverse_r * inverse_r * inverse_r};
  }

  static __device__ __forceinline__ Real scale_sum(Real sum, Real g) { return sum * g; }
};

/// Corrects the hardware estimate y of 1/r to second order. With e = 1 - r^2 y^2,
///   1/r^3 = y^3 (1 + 3/2 e + 15/8 e^2) = 15/8 y^3 ((e + 2/5)^2 + 28/75).
/// Completing the square and deferring 15/8 to scale_sum() takes five operations, of which y^2 is exact.
/// The rounding errors and the truncated e^3 term total less than 4 u.
struct DoubleRsqrt {
  using Real = double;

  static __device__ __forceinline__ InversePowers<double> compute_inverse_powers(double r2) {
    constexpr double shift = 1.4;
    constexpr double constant_term = 0x1.7e4b17e4b17e6p-2;  // 8/15 - (shift - 1)^2, for the rounded shift
    const double y = approximate_rsqrt(r2);
    const double y2 = y * y;
    const double shifted_e = fma(-r2, y2, shift);
    const double correction = fma(shifted_e, shifted_e, constant_term);
    const double inverse_r3 = y2 * y * correction;
    return {inverse_r3 * r2, inverse_r3};
  }

  /// Multiplies by 15/8 g as 2 g - g/8, because both terms are exact and 15/8 g is not.
  static __device__ __forceinline__ double scale_sum(double sum, double g) {
    return fma(sum, 2 * g, sum * (-g / 8));
  }
};

}  // namespace plumbline::tiled
