#include "properties/validation/printed_precision.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "oracle/numbers/decimal.hpp"

namespace plumbline::properties {

double PrintedPrecision::compute_max_error(double value) const {
  // printf's default is 6 digits. If every value has fewer than 5, they are taken as exact, not as rounded.
  constexpr int min_digit_count = 5;
  return std::max(
      significant_digit_count < min_digit_count
          ? 0
          : 5 * std::pow(10.0, -significant_digit_count) * std::abs(value),
      fractional_digit_count < min_digit_count ? 0 : 0.5 * std::pow(10.0, -fractional_digit_count));
}

PrintedPrecision infer_printed_precision(const Field& field, std::span<const std::size_t> targets) {
  PrintedPrecision precision;
  for (const std::size_t index : targets) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double value = field.acceleration[index][axis];
      if (!std::isfinite(value)) continue;
      std::array<char, 32> buffer{};
      const std::string shortest_text(
          buffer.data(),
          std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr);
      const int digit_count = oracle::count_significant_digits(shortest_text);
      const int exponent = std::stoi(shortest_text.substr(shortest_text.find('e') + 1));
      precision = {std::max(precision.significant_digit_count, digit_count),
                   std::max(precision.fractional_digit_count, digit_count - 1 - exponent)};
    }
  }
  return precision;
}

}  // namespace plumbline::properties
