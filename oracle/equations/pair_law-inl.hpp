// The pair law for any number type, scalar or vector. Highway compiles it once per instruction set.
//
// To add a softening law, specialize PairLaw and add a case to visit_softening_law. To add an output, extend
// RadialFactors and compute_pair_terms.
#if defined(PLUMBLINE_ORACLE_PAIR_LAW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUMBLINE_ORACLE_PAIR_LAW_INL
#undef PLUMBLINE_ORACLE_PAIR_LAW_INL
#else
#define PLUMBLINE_ORACLE_PAIR_LAW_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "oracle/equations/pair_law.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {

template <class Number>
using Triple = std::array<Number, 3>;

/// One value per output: the three components of the acceleration, then the negated potential.
inline constexpr std::size_t output_count = 4, potential_index = 3;
template <class Value>
using Outputs = std::array<Value, output_count>;

/// The operations that the laws need besides the arithmetic operators. This primary template serves scalar
/// types; oracle/simd/vectors-inl.hpp specializes it for vectors.
template <class Number>
struct ElementOperations {
  using Mask = bool;

  static Number make_constant(double value) { return Number(value); }
  static bool is_any_set(Mask mask) { return mask; }
  static Number select_value(Mask mask, const Number& if_set, const Number& if_clear) {
    return mask ? if_set : if_clear;
  }
  static Number compute_max(const Number& a, const Number& b) { return std::max(a, b); }
  static Number compute_sqrt(const Number& a) {
    using std::sqrt;
    return sqrt(a);
  }

  /// mass square^(-1/2) and mass square^(-3/2) are computed in two stages, so that a vector loop can overlap
  /// the latencies of different pairs. The meaning of the intermediate value depends on the number type.
  using Intermediate = Number;
  static Intermediate start_inverse_powers(const Number& square) { return 1 / compute_sqrt(square); }
  static RadialFactors<Number> finish_inverse_powers(const Number& mass, const Number& square,
                                                     const Intermediate& rsqrt) {
    return {mass * rsqrt, mass * (rsqrt / square)};
  }
};

/// |offset|^2 + eps^2.
template <class Number>
HWY_INLINE Number compute_softened_square(const Triple<Number>& offset, const Number& eps2) {
  return (offset[0] * offset[0] + offset[1] * offset[1]) + (offset[2] * offset[2] + eps2);
}

template <class Number>
HWY_INLINE Number combine_eps2(PairRule rule, const Number& target_eps2, const Number& source_eps2) {
  using Operations = ElementOperations<Number>;
  return rule == PairRule::max ? Operations::compute_max(target_eps2, source_eps2)
                               : Operations::make_constant(0.5) * (target_eps2 + source_eps2);
}

/// Returns one source's contribution to each output. `offset` points from the target to the source.
template <class Number>
HWY_INLINE Outputs<Number> compute_pair_terms(const RadialFactors<Number>& factors,
                                              const Triple<Number>& offset) {
  return {factors.force * offset[0], factors.force * offset[1], factors.force * offset[2], factors.potential};
}

/// The Lipschitz constant of a pair's acceleration with respect to its offset, under Plummer's law.
template <class Number>
HWY_INLINE Number compute_lipschitz_bound(const RadialFactors<Number>& factors) {
  return factors.force + factors.force;
}

/// A softening law, evaluated in two stages: compute_distance(offset, eps2), then compute_factors(mass,
/// distance). Between them, vector code calls exclude_pairs(distance, mask) to make the factors of the masked
/// lanes 0. A law with `has_compact_support` is Newtonian outside the lanes of get_support_mask(distance).
template <SofteningLaw law, class Number>
struct PairLaw;

/// With s = r^2 + eps^2, the potential factor is m s^(-1/2) and the force factor is m s^(-3/2).
template <class Number>
struct PairLaw<SofteningLaw::plummer, Number> {
  using Operations = ElementOperations<Number>;
  static constexpr bool has_compact_support = false;

  struct Distance {
    Number square;
    Operations::Intermediate intermediate;
  };

  static HWY_INLINE Distance make_distance(const Number& softened_square) {
    return {softened_square, Operations::start_inverse_powers(softened_square)};
  }

  static HWY_INLINE Distance compute_distance(const Triple<Number>& offset, const Number& eps2) {
    return make_distance(compute_softened_square(offset, eps2));
  }

  static HWY_INLINE Distance exclude_pairs(const Distance& distance, Operations::Mask mask) {
    return {distance.square, Operations::exclude_lanes(mask, distance.intermediate)};
  }

  template <class Mass>
  static HWY_INLINE RadialFactors<Number> compute_factors(const Mass& mass, const Distance& distance) {
    return Operations::finish_inverse_powers(mass, distance.square, distance.intermediate);
  }
};

/// The cubic spline of Monaghan and Lattanzio (1985) with support radius h = 2.8 eps. For u = r / h < 1, the
/// potential factor is m P(u) / (15 h) and the force factor is m Q(u) / (15 h^3). P and Q are polynomials,
/// minus 1 / u and u^-3 respectively for u >= 1/2.
template <class Number>
struct PairLaw<SofteningLaw::spline, Number> {
  using Operations = ElementOperations<Number>;
  using Mask = Operations::Mask;
  using Newton = PairLaw<SofteningLaw::plummer, Number>;
  static constexpr bool has_compact_support = true;

  struct Distance {
    Newton::Distance unsoftened;
    Number support_radius;  ///< h if r < h, and otherwise 0.
  };

  static HWY_INLINE Distance compute_distance(const Triple<Number>& offset, const Number& eps2) {
    const Number zero = Operations::make_constant(0);
    // As a fraction, the constant has the full precision of the number type.
    static_assert(14.0 / 5 == spline_width_in_eps);
    const Number radius_in_eps = Operations::make_constant(14) / Operations::make_constant(5);
    Distance distance{Newton::compute_distance(offset, zero), zero};
    const Mask is_inside = distance.unsoftened.square < radius_in_eps * radius_in_eps * eps2;
    if (HWY_UNLIKELY(Operations::is_any_set(is_inside))) {
      distance.support_radius =
          Operations::select_value(is_inside, radius_in_eps * Operations::compute_sqrt(eps2), zero);
    }
    return distance;
  }

  static HWY_INLINE Distance exclude_pairs(const Distance& distance, Mask mask) {
    return {Newton::exclude_pairs(distance.unsoftened, mask),
            Operations::select_value(mask, Operations::make_constant(0), distance.support_radius)};
  }

  static HWY_INLINE Mask get_support_mask(const Distance& distance) {
    return distance.support_radius > Operations::make_constant(0);
  }

  static HWY_INLINE RadialFactors<Number> compute_factors(const Number& mass, const Distance& distance) {
    const RadialFactors<Number> outside = Newton::compute_factors(mass, distance.unsoftened);
    const Mask is_inside = get_support_mask(distance);
    if (HWY_LIKELY(!Operations::is_any_set(is_inside))) return outside;
    const RadialFactors<Number> inside = compute_unit_mass_factors(distance);
    return {Operations::select_value(is_inside, mass * inside.potential, outside.potential),
            Operations::select_value(is_inside, mass * inside.force, outside.force)};
  }

 private:
  /// Coefficients for u < 1/2 and for u >= 1/2, with the highest power first.
  template <std::size_t size>
  struct PiecewisePolynomial {
    std::array<double, size> inner, outer;
  };
  static constexpr PiecewisePolynomial<6> potential_polynomial{{-96, 144, 0, -80, 0, 42},
                                                               {32, -144, 240, -160, 0, 48}};
  static constexpr PiecewisePolynomial<4> force_polynomial{{480, -576, 0, 160}, {-160, 576, -720, 320}};

  template <std::size_t size>
  static HWY_INLINE Number evaluate_polynomial(const PiecewisePolynomial<size>& polynomial, const Number& u,
                                               Mask is_inner) {
    Number sum = Operations::make_constant(0);
#pragma GCC unroll 6
    for (std::size_t k = 0; k < size; ++k) {
      sum = sum * u + Operations::select_value(is_inner, Operations::make_constant(polynomial.inner[k]),
                                               Operations::make_constant(polynomial.outer[k]));
    }
    return sum;
  }

  /// Returns the factors for a source of mass 1. They are valid only in lanes with r < h.
  static HWY_INLINE RadialFactors<Number> compute_unit_mass_factors(const Distance& distance) {
    const Number unity = Operations::make_constant(1);
    const Number inverse_radius = unity / distance.support_radius;
    const Number u = Operations::compute_sqrt(distance.unsoftened.square) * inverse_radius;
    const Mask is_inner = u < Operations::make_constant(0.5);
    const Number pole = Operations::select_value(is_inner, Operations::make_constant(0), unity / u);
    const Number scale = unity / Operations::make_constant(15) * inverse_radius;
    return {(evaluate_polynomial(potential_polynomial, u, is_inner) - pole) * scale,
            (evaluate_polynomial(force_polynomial, u, is_inner) - pole * pole * pole) * scale *
                inverse_radius * inverse_radius};
  }
};

}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
