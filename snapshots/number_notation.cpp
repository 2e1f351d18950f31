#include "snapshots/number_notation.hpp"

#include "support/text_decoding.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::string_view unicode_minus = "\xE2\x88\x92";

/// Fortran omits the "E" of a three-digit exponent, as in 1.5-103. `index` is that of the sign.
bool is_implicit_exponent(std::string_view text, std::size_t index) {
  return (text[index] == '+' || text[index] == '-') && index > 0 && is_digit(text[index - 1]) &&
         text.size() == index + 4 && text.find('.') < index;
}

}  // namespace

std::string normalize_notation(std::string_view text, DecimalSeparator separator) {
  std::string result;
  if (text.starts_with(unicode_minus)) {
    result += '-';
    text.remove_prefix(unicode_minus.size());
  } else if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    if (is_implicit_exponent(text, index)) result += 'e';
    if (character == 'D' || character == 'd' || character == 'E') {
      result += 'e';
    } else {
      result += separator == DecimalSeparator::point_or_comma && character == ',' ? '.' : character;
    }
  }
  return result;
}

std::optional<double> parse_real(std::string_view text, DecimalSeparator separator) {
  if (const auto value = parse_number<double>(text)) return value;
  const std::string normalized_text = normalize_notation(text, separator);
  if (const auto value = parse_number<double>(normalized_text)) return value;
  // A value outside the range of double rounds to zero or infinity.
  if (const auto value = parse_number<long double>(normalized_text)) return static_cast<double>(*value);
  return std::nullopt;
}

}  // namespace plumbline::snapshots
