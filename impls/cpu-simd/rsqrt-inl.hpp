// Policies that compute 1 / r^3 from r^2 in two stages: compute_seed() has a long latency, and
// compute_inverse_cube() depends on its result. A caller can hide the latency by computing many seeds first.
// This file is compiled once per instruction set, so it has no include guard.
#include <hwy/highway.h>

#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace cpu_simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A correctly rounded square root and division, valid for any magnitude and on any CPU.
struct SqrtAndDivide {
  template <class Vector>
  static HWY_INLINE Vector compute_seed(Vector r2) {
    return hn::Sqrt(r2);
  }

  template <class Vector>
  static HWY_INLINE Vector compute_inverse_cube(Vector r2, Vector r) {
    return hn::Div(hn::Set(hn::DFromV<Vector>(), 1), hn::Mul(r2, r));
  }
};

/// Corrects the cube of the hardware estimate y of 1 / r directly: 1 / r^3 = y^3 (1 - e)^(-3/2), with
/// e = 1 - r^2 y^2. Requires r^2 to be in the range of float.
struct CorrectedRsqrt {
  /// The series requires a fused multiply-add for e, and x86's bound of 1.5 * 2^-12 on the error of y.
  static constexpr bool is_available = HWY_ARCH_X86 && HWY_NATIVE_FMA;

  template <class Vector>
  static HWY_INLINE Vector compute_seed(Vector r2) {
    const hn::DFromV<Vector> tag;
    if constexpr (std::is_same_v<hn::TFromV<Vector>, float>) {
      return hn::ApproximateReciprocalSqrt(r2);
    } else {
      const hn::Rebind<float, decltype(tag)> float_tag;
      return hn::PromoteTo(tag, hn::ApproximateReciprocalSqrt(hn::DemoteTo(float_tag, r2)));
    }
  }

  template <class Vector>
  static HWY_INLINE Vector compute_inverse_cube(Vector r2, Vector y) {
    const hn::DFromV<Vector> tag;
    const Vector ones = hn::Set(tag, 1);
    const Vector y2 = hn::Mul(y, y);
    const Vector e = hn::NegMulAdd(r2, y2, ones);
    return hn::Mul(hn::Mul(y2, y), hn::MulAdd(evaluate_series(e), e, ones));
  }

 private:
  /// Approximates ((1 - e)^(-3/2) - 1) / e. For |e| <= h = 7.33e-4, the truncation error of 1 / r^3 is below
  /// 0.4 unit roundoffs.
  template <class Vector>
  static HWY_INLINE Vector evaluate_series(Vector e) {
    const hn::DFromV<Vector> tag;
    if constexpr (std::is_same_v<hn::TFromV<Vector>, float>) {
      return hn::MulAdd(hn::Set(tag, 15.0F / 8), e, hn::Set(tag, 1.5F));
    } else {
      // Chebyshev economization removes the term c5 e^5, using e^5 ~ 5/4 h^2 e^3 - 5/16 h^4 e.
      constexpr double h = 7.33e-4;
      constexpr double c5 = 693.0 / 256;
      Vector sum = hn::MulAdd(hn::Set(tag, 315.0 / 128), e, hn::Set(tag, 35.0 / 16 + c5 * 5 / 4 * h * h));
      sum = hn::MulAdd(sum, e, hn::Set(tag, 15.0 / 8));
      return hn::MulAdd(sum, e, hn::Set(tag, 1.5 - c5 * 5 / 16 * h * h * h * h));
    }
  }
};

}  // namespace cpu_simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
