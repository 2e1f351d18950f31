#include "snapshots/table_comments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "snapshots/number_notation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Whether a key can follow `prefix`. This excludes the end of a longer word, and a unit as in "mass in g".
bool is_key_boundary(std::string_view prefix) {
  return prefix.empty() ||
         (std::string_view("#%! \t,;\"").contains(prefix.back()) && !prefix.ends_with(" in "));
}

/// Parses the number in " = 0.05, ...". Returns nothing if it only starts a formula, such as 4 pi^2.
std::optional<Decimal> parse_assigned_number(std::string_view text) {
  const std::size_t operator_index = text.find_first_not_of(" \t");
  if (operator_index == npos || (text[operator_index] != '=' && text[operator_index] != ':'))
    return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(" \t", operator_index + 1), text.size()));
  std::string_view number = text.substr(0, text.find_first_not_of("0123456789+-.,ed"));
  number = number.substr(0, number.find_last_of("0123456789") + 1);
  text.remove_prefix(std::min(text.find_first_not_of(' ', number.size()), text.size()));
  for (const std::string_view formula_token : {"*", "/", "^", "x ", "pi", "π", "×"}) {
    if (text.starts_with(formula_token)) return std::nullopt;
  }
  return parse_decimal(normalize_notation(number, DecimalSeparator::point_or_comma));
}

}  // namespace

std::optional<Decimal> find_comment_parameter(std::span<const std::string_view> comments,
                                              std::initializer_list<std::string_view> keys) {
  std::optional<Decimal> result;
  for (const std::string_view comment : comments) {
    const std::string lower_case_comment = to_lower_case(comment);
    const std::string_view line = lower_case_comment;
    for (const std::string_view key : keys) {
      for (std::size_t index = line.find(key); index != npos; index = line.find(key, index + 1)) {
        if (!is_key_boundary(line.substr(0, index))) continue;
        const std::optional<Decimal> number = parse_assigned_number(line.substr(index + key.size()));
        if (number && result && number->value != result->value) {
          throw InputError(fmt::format("comments set {} to both {} and {}; expected one value", key,
                                       result->text, number->text));
        }
        if (number) result = number;
      }
    }
  }
  return result;
}

}  // namespace plumbline::snapshots
