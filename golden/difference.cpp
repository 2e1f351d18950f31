#include "golden/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "golden/token_reader.hpp"
#include "oracle/numbers/decimal.hpp"
#include "support/errors.hpp"

namespace plumbline::golden {
namespace {

using Traits = oracle::NumberTraits<oracle::DoubleDouble>;

/// One unit of the last digit of text such as 1.25e-03, plus 0.1% for the rounding error of the comparison.
double compute_last_digit_unit(std::string_view text) {
  const std::size_t exponent_index = text.find('e');
  if (exponent_index == std::string_view::npos) return 0;
  return 1.001 * Traits::parse_text("1" + std::string(text.substr(exponent_index))).hi *
         std::pow(10.0, 1 - oracle::count_significant_digits(text));
}

/// Throws InputError if a token is not a number.
void compare_values(std::string_view stored, std::string_view regenerated, std::size_t line_number,
                    FileDifference& difference) {
  const oracle::DoubleDouble a = Traits::parse_text(stored);
  const oracle::DoubleDouble b = Traits::parse_text(regenerated);
  const double distance = abs(a - b).hi;
  if (difference.value_count++ == 0 || distance > difference.max_absolute) {
    difference.max_absolute = distance;
    difference.relative_at_max = distance == 0 ? 0 : distance / std::max(std::abs(a.hi), std::abs(b.hi));
    difference.line_at_max = line_number;
  }
  difference.is_within_rounding =
      difference.is_within_rounding &&
      distance <= compute_last_digit_unit(stored) + compute_last_digit_unit(regenerated);
}

void compare_lines(TokenReader& stored, TokenReader& regenerated, FileDifference& difference) {
  while (true) {
    const std::string_view stored_token = stored.read_token();
    const std::string_view regenerated_token = regenerated.read_token();
    if (stored_token.empty() && regenerated_token.empty()) break;
    if (stored_token != regenerated_token) {
      compare_values(stored_token, regenerated_token, stored.get_line_number(), difference);
    }
    if (stored_token == "checksum") {
      stored.read_token();
      regenerated.read_token();
    }
  }
  stored.expect_line_end();
  regenerated.expect_line_end();
}

}  // namespace

FileDifference compare_file_texts(std::string_view stored, std::string_view regenerated) {
  FileDifference difference;
  std::optional<TokenReader> stored_reader;
  TokenReader regenerated_reader(regenerated);
  try {
    stored_reader.emplace(stored);  // Throws for UTF-16.
    while (!stored_reader->is_at_end() || !regenerated_reader.is_at_end()) {
      compare_lines(*stored_reader, regenerated_reader, difference);
    }
  } catch (const InputError&) {
    difference.structure_line = stored_reader ? stored_reader->get_line_number() : 1;
    difference.is_within_rounding = false;
  }
  return difference;
}

std::string format_difference(const FileDifference& difference) {
  const bool has_structural_change = difference.structure_line > 0;
  const std::string structure = fmt::format("the structure differs at line {}", difference.structure_line);
  if (difference.value_count == 0) {
    return has_structural_change ? structure : "only comments, whitespace or the checksum differ";
  }
  return fmt::format("{} {}, by up to {:.1e} ({:.1e} of the value) at line {}{}", difference.value_count,
                     difference.value_count == 1 ? "value differs" : "values differ", difference.max_absolute,
                     difference.relative_at_max, difference.line_at_max,
                     has_structural_change ? "; " + structure : "");
}

}  // namespace plumbline::golden
