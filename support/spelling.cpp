#include "support/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace plumbline {
namespace {

char normalize_character(char character) {
  return character == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
}

/// The optimal string alignment distance: insertions, deletions, case-insensitive substitutions and
/// transpositions of adjacent characters.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  std::vector<std::size_t> previous_row = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> second_previous_row = std::exchange(previous_row, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({previous_row[j] + 1, row[j - 1] + 1,
                    previous_row[j - 1] + (normalize_character(a[i - 1]) != normalize_character(b[j - 1]))});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool equals_keyword(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, normalize_character, normalize_character);
}

std::string format_suggestion(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t max_length = 200;
  std::string suggestion;
  std::size_t min_distance = max_length;
  for (const std::string& candidate : candidates) {
    if (std::max(name.size(), candidate.size()) > max_length) continue;
    const std::size_t distance = compute_edit_distance(name, candidate);
    const bool overlaps = std::min(name.size(), candidate.size()) >= 3 &&
                          (candidate.contains(name) || name.starts_with(candidate));
    if (distance < min_distance && (overlaps || distance <= 1 + candidate.size() / 4)) {
      min_distance = distance;
      suggestion = fmt::format("; did you mean '{}'?", candidate);
    }
  }
  return suggestion;
}

}  // namespace plumbline
