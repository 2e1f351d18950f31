#include "oracle/numbers/decimal.hpp"

#include <fmt/core.h>

#include <cmath>

namespace plumbline::oracle {
namespace {

constexpr double digits_per_bit = 0.30102999566398120;

int clamp_exponent(double exponent) {
  return static_cast<int>(std::clamp<double>(exponent, min_decimal_exponent, -min_decimal_exponent));
}

}  // namespace

int compute_certified_exponent(double error_log2) {
  return clamp_exponent(std::ceil((error_log2 + max_log2_estimate_error + 1) * digits_per_bit));
}

int estimate_leading_exponent(double value_log2) {
  return clamp_exponent(std::floor(value_log2 * digits_per_bit));
}

std::string format_scientific(bool is_negative, const std::string& digits, int last_exponent) {
  if (digits == "0") return digits;
  const std::string_view fraction = std::string_view(digits).substr(1);
  return fmt::format("{}{}{}{}e{:+03}", is_negative ? "-" : "", digits.front(), fraction.empty() ? "" : ".",
                     fraction, last_exponent + std::ssize(fraction));
}

int count_significant_digits(std::string_view text) {
  int digit_count = 0;
  for (const char character : text) {
    if (character == 'e' || character == 'E') break;
    if ((character >= '1' && character <= '9') || (character == '0' && digit_count > 0)) ++digit_count;
  }
  return digit_count;
}

}  // namespace plumbline::oracle
