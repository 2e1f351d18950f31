#include "oracle/numbers/number_traits.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::oracle {
namespace {

/// 10^45 is exact in a DoubleDouble, because 5^45 has 105 bits.
constexpr int max_exact_exponent = 45;

/// An integer of this many digits is exact in a double.
constexpr int digits_per_chunk = 15;

/// Digits after the first max_parsed_digit_count are below the resolution of DoubleDouble, and exponents
/// beyond max_parsed_exponent are outside its range.
constexpr int max_parsed_digit_count = 36;
constexpr int max_parsed_exponent = 100'000;

const DoubleDouble& get_power_of_ten(int exponent) {
  static const auto powers = [] {
    std::array<DoubleDouble, max_exact_exponent + 1> table{1};
    for (std::size_t k = 1; k < table.size(); ++k) table[k] = table[k - 1] * 8 + table[k - 1] * 2;
    return table;
  }();
  return powers[exponent];
}

DoubleDouble scale_by_power_of_ten(DoubleDouble value, int exponent) {
  for (; exponent > max_exact_exponent; exponent -= max_exact_exponent)
    value *= get_power_of_ten(max_exact_exponent);
  for (; exponent < -max_exact_exponent; exponent += max_exact_exponent)
    value /= get_power_of_ten(max_exact_exponent);
  return exponent >= 0 ? value * get_power_of_ten(exponent) : value / get_power_of_ten(-exponent);
}

/// Accumulates the digits that precede the exponent, as an integer times a power of ten.
class Significand {
 public:
  void append_digit(int digit, bool is_fractional) {
    if (digit_count_ >= max_parsed_digit_count) {
      exponent_ += is_fractional ? 0 : 1;
      return;
    }
    exponent_ -= is_fractional ? 1 : 0;
    if (digit_count_ == 0 && digit == 0) return;
    chunk_ = 10 * chunk_ + digit;
    if (++digit_count_ % digits_per_chunk != 0) return;
    value_ = value_ * get_power_of_ten(digits_per_chunk) + static_cast<double>(chunk_);
    chunk_ = 0;
  }

  DoubleDouble apply_exponent(int exponent) const {
    const DoubleDouble integer =
        value_ * get_power_of_ten(digit_count_ % digits_per_chunk) + static_cast<double>(chunk_);
    return scale_by_power_of_ten(integer, exponent + exponent_);
  }

 private:
  DoubleDouble value_;
  std::int64_t chunk_ = 0;
  int digit_count_ = 0;
  int exponent_ = 0;
};

/// Parses a suffix such as "e+05". An empty suffix gives 0.
std::optional<int> parse_exponent(std::string_view suffix) {
  if (suffix.empty()) return 0;
  if (suffix.front() != 'e' && suffix.front() != 'E') return std::nullopt;
  suffix.remove_prefix(suffix.substr(1).starts_with('+') ? 2 : 1);
  const std::optional<int> exponent = parse_number<int>(suffix);
  return exponent >= -max_parsed_exponent && exponent <= max_parsed_exponent ? exponent : std::nullopt;
}

}  // namespace

DoubleDouble NumberTraits<DoubleDouble>::parse_text(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  std::size_t index = is_negative || text.starts_with('+') ? 1 : 0;
  Significand significand;
  bool is_fractional = false;
  bool has_digit = false;
  for (; index < text.size(); ++index) {
    if (text[index] >= '0' && text[index] <= '9') {
      significand.append_digit(text[index] - '0', is_fractional);
      has_digit = true;
    } else if (text[index] == '.' && !is_fractional) {
      is_fractional = true;
    } else {
      break;
    }
  }
  const std::optional<int> exponent = parse_exponent(text.substr(index));
  const DoubleDouble value = significand.apply_exponent(exponent.value_or(0));
  if (!has_digit || !exponent || !std::isfinite(value.hi)) {
    throw InputError(fmt::format("'{:.60}' is not a finite number", text));
  }
  return is_negative ? -value : value;
}

std::string NumberTraits<DoubleDouble>::format_significand(const DoubleDouble& value, int decimal_exponent) {
  const DoubleDouble scaled = scale_by_power_of_ten(abs(value), -decimal_exponent);
  const double high = std::floor(scaled.hi);
  const double low = std::floor((scaled.hi - high) + scaled.lo + 0.5);
  return fmt::format("{}", static_cast<__int128>(high) + static_cast<__int128>(low));
}

}  // namespace plumbline::oracle
