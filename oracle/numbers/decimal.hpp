#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "oracle/numbers/number_traits.hpp"

// Decimal text with certified digits only: its error is less than one unit of its last digit. The decimal
// exponent of a digit is e if the digit counts units of 10^e.
namespace plumbline::oracle {

/// A sentinel that is less than the decimal exponent of any printed digit.
inline constexpr int min_decimal_exponent = -1'000'000;

/// The smallest e for which 10^e is at least twice the error. `error_log2` is from estimate_log2.
int compute_certified_exponent(double error_log2);

/// floor(log10 |value|), or one less. `value_log2` is from estimate_log2.
int estimate_leading_exponent(double value_log2);

/// Formats digits * 10^last_exponent in scientific notation: -1.250e-03 for is_negative = true, digits =
/// "1250" and last_exponent = -6. Zero is "0".
std::string format_scientific(bool is_negative, const std::string& digits, int last_exponent);

/// Rounds to a multiple of 10^last_exponent, or to `max_digit_count` significant digits if that is coarser.
template <class Number>
std::string format_decimal(const Number& value, int last_exponent, int max_digit_count) {
  using Traits = NumberTraits<Number>;
  if (value == 0) return "0";
  last_exponent =
      std::max(last_exponent, estimate_leading_exponent(Traits::estimate_log2(value)) - max_digit_count + 1);
  std::string digits = Traits::format_significand(value, last_exponent);
  while (std::ssize(digits) > max_digit_count) digits = Traits::format_significand(value, ++last_exponent);
  return format_scientific(value < 0, digits, last_exponent);
}

/// Counts the digits before the exponent, except leading zeros.
int count_significant_digits(std::string_view text);

}  // namespace plumbline::oracle
