#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <string_view>

#include "oracle/numbers/double_double.hpp"
#include "support/parallel.hpp"

namespace plumbline::oracle {

/// The maximum amount by which estimate_log2(value) is below log2 |value|.
inline constexpr double max_log2_estimate_error = 0.09;

/// A lower bound on log2 |value|; -infinity for 0. It avoids std::log2, whose result depends on the CPU.
inline double estimate_log2(double value) {
  if (std::isinf(value)) return std::abs(value);
  if (value == 0) return -std::numeric_limits<double>::infinity();
  int exponent = 0;
  const double fraction = std::frexp(std::abs(value), &exponent);
  return exponent + 2 * fraction - 2;
}

/// The properties and non-arithmetic operations of a number type of the oracle.
template <class Number>
struct NumberTraits;

template <>
struct NumberTraits<DoubleDouble> {
  static int get_precision_bits() { return 106; }

  /// The number of significant digits that the conversion to decimal preserves.
  static int get_max_digit_count() { return 28; }

  /// log2 of the maximum absolute error that underflow can cause in a result.
  static double get_underflow_log2() { return -1050; }

  static DoubleDouble make_power_of_two(int exponent) { return std::ldexp(1.0, exponent); }
  static double estimate_log2(const DoubleDouble& value) { return oracle::estimate_log2(value.hi); }

  /// Parses text such as -1.25e-3 to about 31 digits. Throws InputError unless it is a finite number.
  static DoubleDouble parse_text(std::string_view text);

  /// The digits of |value| / 10^decimal_exponent, rounded to an integer of at most 30 digits.
  static std::string format_significand(const DoubleDouble& value, int decimal_exponent);

  /// parallel_for, with the number type usable on every thread.
  static void run_tasks(std::size_t task_count, const std::function<void(std::size_t)>& task) {
    parallel_for(task_count, task);
  }
};

}  // namespace plumbline::oracle
