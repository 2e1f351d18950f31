#pragma once

#include <cmath>
#include <compare>
#include <concepts>

namespace plumbline::oracle {

/// The unevaluated sum hi + lo, where hi is that sum rounded to double: about 32 digits. Each operation has a
/// relative error of a few times 2^-106 (Joldes, Muller and Popescu 2017).
struct DoubleDouble {
  double hi = 0;
  double lo = 0;

  constexpr DoubleDouble() = default;
  constexpr DoubleDouble(double value) : hi(value) {}
  constexpr DoubleDouble(double high, double low) : hi(high), lo(low) {}

  explicit constexpr operator double() const { return hi; }

  friend constexpr auto operator<=>(const DoubleDouble&, const DoubleDouble&) = default;
};

/// Returns a + b without rounding error, by the TwoSum algorithm.
inline DoubleDouble compute_exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// Returns large + small without rounding error, by the Fast2Sum algorithm. Requires |large| >= |small|, or
/// large = 0.
inline DoubleDouble compute_exact_ordered_sum(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

inline DoubleDouble compute_exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

inline DoubleDouble operator-(const DoubleDouble& a) { return {-a.hi, -a.lo}; }

inline DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble high = compute_exact_sum(a.hi, b.hi);
  const DoubleDouble low = compute_exact_sum(a.lo, b.lo);
  const DoubleDouble leading = compute_exact_ordered_sum(high.hi, high.lo + low.hi);
  return compute_exact_ordered_sum(leading.hi, leading.lo + low.lo);
}

inline DoubleDouble operator-(const DoubleDouble& a, const DoubleDouble& b) { return a + -b; }

inline DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble high = compute_exact_product(a.hi, b.hi);
  return compute_exact_ordered_sum(high.hi, high.lo + (a.hi * b.lo + a.lo * b.hi));
}

inline DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
  const double quotient = a.hi / b.hi;
  return compute_exact_ordered_sum(quotient, (a - b * quotient).hi / b.hi);
}

inline DoubleDouble& operator+=(DoubleDouble& a, const DoubleDouble& b) { return a = a + b; }
inline DoubleDouble& operator-=(DoubleDouble& a, const DoubleDouble& b) { return a = a - b; }
inline DoubleDouble& operator*=(DoubleDouble& a, const DoubleDouble& b) { return a = a * b; }
inline DoubleDouble& operator/=(DoubleDouble& a, const DoubleDouble& b) { return a = a / b; }

// The constraint prevents overload resolution from selecting these functions for a double.
template <std::same_as<DoubleDouble> Number>
Number abs(const Number& a) {
  return a.hi < 0 ? -a : a;
}

template <std::same_as<DoubleDouble> Number>
Number sqrt(const Number& a) {
  if (a.hi == 0) return 0;
  const double estimate = std::sqrt(a.hi);
  return compute_exact_ordered_sum(estimate,
                                   (a - compute_exact_product(estimate, estimate)).hi / (2 * estimate));
}

}  // namespace plumbline::oracle
