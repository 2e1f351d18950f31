// Vectors of doubles and of double-doubles, compiled once per instruction set. No operation crosses lanes and
// every operation is correctly rounded, so a lane's result does not depend on the instruction set.
#if defined(PLUMBLINE_ORACLE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUMBLINE_ORACLE_VECTORS_INL
#undef PLUMBLINE_ORACLE_VECTORS_INL
#else
#define PLUMBLINE_ORACLE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>

#include "oracle/equations/pair_law-inl.hpp"
#include "oracle/numbers/double_double.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr std::size_t lane_count = hn::MaxLanes(tag);
using VectorF64 = hn::Vec<hn::ScalableTag<double>>;
using LaneValues = std::array<double, lane_count>;

/// hi + lo in each lane. The operators omit the final normalization, which would minimize |lo|. The error of
/// a sum is therefore relative to the magnitudes of its terms. If both factors of a product may result from
/// cancellation, one of them must be normalized.
struct DoubleDoubleVector {
  VectorF64 hi, lo;
};

HWY_INLINE VectorF64 broadcast(double value) { return hn::Set(tag, value); }
HWY_INLINE DoubleDoubleVector broadcast(const DoubleDouble& value) {
  return {broadcast(value.hi), broadcast(value.lo)};
}

HWY_INLINE VectorF64 load_lanes(const LaneValues& values) { return hn::LoadU(tag, values.data()); }

HWY_INLINE DoubleDoubleVector load_lanes(const std::array<DoubleDouble, lane_count>& values) {
  LaneValues high, low;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    high[lane] = values[lane].hi;
    low[lane] = values[lane].lo;
  }
  return {load_lanes(high), load_lanes(low)};
}

HWY_INLINE LaneValues extract_lanes(VectorF64 a) {
  LaneValues values;
  hn::StoreU(a, tag, values.data());
  return values;
}

HWY_INLINE std::array<DoubleDouble, lane_count> extract_lanes(const DoubleDoubleVector& a) {
  const LaneValues high = extract_lanes(a.hi);
  const LaneValues low = extract_lanes(a.lo);
  std::array<DoubleDouble, lane_count> values;
  for (std::size_t lane = 0; lane < lane_count; ++lane) values[lane] = {high[lane], low[lane]};
  return values;
}

// a b + c, a b - c and c - a b, each with one rounding.
#if HWY_NATIVE_FMA
HWY_INLINE VectorF64 multiply_add(VectorF64 a, VectorF64 b, VectorF64 c) { return hn::MulAdd(a, b, c); }
HWY_INLINE VectorF64 multiply_subtract(VectorF64 a, VectorF64 b, VectorF64 c) { return hn::MulSub(a, b, c); }
HWY_INLINE VectorF64 subtract_product(VectorF64 a, VectorF64 b, VectorF64 c) {
  return hn::NegMulAdd(a, b, c);
}
#else
// Without a hardware FMA, hn::MulAdd rounds twice, which would change the result.
HWY_INLINE VectorF64 multiply_add(VectorF64 a, VectorF64 b, VectorF64 c) {
  const LaneValues a_values = extract_lanes(a), b_values = extract_lanes(b);
  LaneValues sums = extract_lanes(c);
  for (std::size_t i = 0; i < lane_count; ++i) sums[i] = std::fma(a_values[i], b_values[i], sums[i]);
  return load_lanes(sums);
}
HWY_INLINE VectorF64 multiply_subtract(VectorF64 a, VectorF64 b, VectorF64 c) {
  return multiply_add(a, b, hn::Neg(c));
}
HWY_INLINE VectorF64 subtract_product(VectorF64 a, VectorF64 b, VectorF64 c) {
  return multiply_add(hn::Neg(a), b, c);
}
#endif

HWY_INLINE DoubleDoubleVector compute_exact_sum(VectorF64 a, VectorF64 b) {
  const VectorF64 sum = a + b;
  const VectorF64 b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

HWY_INLINE DoubleDoubleVector compute_exact_difference(VectorF64 a, VectorF64 b) {
  const VectorF64 difference = a - b;
  const VectorF64 b_part = a - difference;
  return {difference, (a - (difference + b_part)) + (b_part - b)};
}

HWY_INLINE DoubleDoubleVector compute_exact_product(VectorF64 a, VectorF64 b) {
  const VectorF64 product = a * b;
  return {product, multiply_subtract(a, b, product)};
}

HWY_INLINE DoubleDoubleVector normalize_words(const DoubleDoubleVector& a) {
  return compute_exact_sum(a.hi, a.lo);
}

HWY_INLINE DoubleDoubleVector operator+(const DoubleDoubleVector& a, const DoubleDoubleVector& b) {
  const DoubleDoubleVector high = compute_exact_sum(a.hi, b.hi);
  return {high.hi, a.lo + (high.lo + b.lo)};
}

HWY_INLINE DoubleDoubleVector operator-(const DoubleDoubleVector& a, const DoubleDoubleVector& b) {
  const DoubleDoubleVector high = compute_exact_difference(a.hi, b.hi);
  return {high.hi, high.lo + (a.lo - b.lo)};
}

HWY_INLINE DoubleDoubleVector operator*(VectorF64 a, const DoubleDoubleVector& b) {
  const DoubleDoubleVector high = compute_exact_product(a, b.hi);
  return {high.hi, multiply_add(a, b.lo, high.lo)};
}

HWY_INLINE DoubleDoubleVector operator*(const DoubleDoubleVector& a, const DoubleDoubleVector& b) {
  const DoubleDoubleVector leading = a.hi * b;
  return {leading.hi, multiply_add(a.lo, b.hi, leading.lo)};
}

/// to - from, with a small relative error even if the coordinates almost cancel.
HWY_INLINE DoubleDoubleVector compute_accurate_offset(VectorF64 from, VectorF64 to) {
  return compute_exact_difference(to, from);
}

HWY_INLINE DoubleDoubleVector compute_accurate_offset(const DoubleDoubleVector& from,
                                                      const DoubleDoubleVector& to) {
  const DoubleDoubleVector high = compute_exact_difference(to.hi, from.hi);
  const DoubleDoubleVector low = compute_exact_difference(to.lo, from.lo);
  const DoubleDoubleVector leading = compute_exact_sum(high.hi, low.hi);
  return {leading.hi, leading.lo + (high.lo + low.lo)};
}

template <>
struct ElementOperations<VectorF64> {
  using Mask = hn::Mask<hn::ScalableTag<double>>;

  static HWY_INLINE VectorF64 make_constant(double value) { return broadcast(value); }
  static HWY_INLINE bool is_any_set(Mask mask) { return !hn::AllFalse(tag, mask); }
  static HWY_INLINE VectorF64 select_value(Mask mask, VectorF64 if_set, VectorF64 if_clear) {
    return hn::IfThenElse(mask, if_set, if_clear);
  }
  static HWY_INLINE VectorF64 compute_max(VectorF64 a, VectorF64 b) { return hn::Max(a, b); }
  static HWY_INLINE VectorF64 compute_sqrt(VectorF64 a) { return hn::Sqrt(a); }

  /// square^(3/2), so that the first stage has the square root and the second stage has the division.
  using Intermediate = VectorF64;
  static HWY_INLINE Intermediate start_inverse_powers(VectorF64 square) { return square * hn::Sqrt(square); }
  static HWY_INLINE Intermediate exclude_lanes(Mask mask, Intermediate cube) {
    return hn::IfThenElse(mask, broadcast(HUGE_VAL), cube);
  }
  static HWY_INLINE RadialFactors<VectorF64> finish_inverse_powers(VectorF64 mass, VectorF64 square,
                                                                   Intermediate cube) {
    const VectorF64 force = mass / cube;
    return {force * square, force};
  }
};

/// This specialization provides only the operations that PairLaw<SofteningLaw::plummer> uses.
template <>
struct ElementOperations<DoubleDoubleVector> {
  using Mask = ElementOperations<VectorF64>::Mask;

  /// square^(-1/2) in double precision. The second stage applies a first-order correction.
  using Intermediate = VectorF64;
  static HWY_INLINE Intermediate start_inverse_powers(const DoubleDoubleVector& square) {
    return broadcast(1) / hn::Sqrt(square.hi);
  }
  static HWY_INLINE Intermediate exclude_lanes(Mask mask, Intermediate rsqrt) {
    return hn::IfThenZeroElse(mask, rsqrt);
  }

  template <class Mass>
  static HWY_INLINE RadialFactors<DoubleDoubleVector> finish_inverse_powers(const Mass& mass,
                                                                            const DoubleDoubleVector& square,
                                                                            Intermediate rsqrt) {
    const DoubleDoubleVector inverse = compute_exact_product(rsqrt, rsqrt);
    VectorF64 residual = subtract_product(square.hi, inverse.hi, broadcast(1));
    residual = subtract_product(square.lo, inverse.hi, subtract_product(square.hi, inverse.lo, residual));
    const DoubleDoubleVector cube = rsqrt * inverse;
    return {mass * DoubleDoubleVector{rsqrt, broadcast(0.5) * rsqrt * residual},
            mass * DoubleDoubleVector{cube.hi, multiply_add(broadcast(1.5) * cube.hi, residual, cube.lo)}};
  }
};

}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
