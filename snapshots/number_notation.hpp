#pragma once

#include <optional>
#include <string>
#include <string_view>

// Numbers as spreadsheets and Fortran programs write them.
namespace plumbline::snapshots {

enum class DecimalSeparator { point, point_or_comma };

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// Returns the nearest double, which may be infinite or NaN. Accepts a leading plus sign or Unicode minus
/// sign, and Fortran exponents (1.5D-3, 1.5-103).
std::optional<double> parse_real(std::string_view text, DecimalSeparator separator);

/// Rewrites `text` with the same digits in C notation: a decimal point, an "e" and no leading plus sign.
std::string normalize_notation(std::string_view text, DecimalSeparator separator);

}  // namespace plumbline::snapshots
