#include "support/toml/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "support/errors.hpp"

namespace plumbline {
namespace {

constexpr std::size_t max_key_parts = 16;    // toml++ recurses over the parts of a dotted key.
constexpr std::size_t max_tables = 100'000;  // toml++ takes quadratic time in the table count.
constexpr std::size_t max_keys = 2'000'000;
// An array element takes about 100 bytes of memory. A body in a replay file takes 8 elements.
constexpr std::size_t max_elements = 25'000'000;

std::size_t find_string_end(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string closing(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
  std::size_t offset = start + closing.size();
  while (offset < text.size() && text.substr(offset, closing.size()) != closing) {
    offset += quote == '"' && text[offset] == '\\' ? 2 : 1;
  }
  return closing.size() == 1 ? offset : std::min(text.find_first_not_of(quote, offset), text.size()) - 1;
}

/// Running counts, derived from the punctuation outside strings and comments.
struct SyntaxCounts {
  std::size_t key_part_count = 1;
  std::size_t table_count = 0;
  std::size_t key_count = 0;
  std::size_t element_count = 0;
  int bracket_depth = 0;
  bool in_value = false;

  void add_character(char character) {
    if (character == '.') ++key_part_count;
    if (character == '=') ++key_count;
    if (character == '=' || (character == ']' && !in_value)) table_count += key_part_count - 1;
    if (character == '{' || (character == '[' && !in_value)) ++table_count;
    if (character == ',' || character == '[') ++element_count;
    bracket_depth += int{character == '['} - int{character == ']'};
    in_value = character == '=' || (in_value && (character != '\n' || bracket_depth > 0));
    if (character == '\n' || character == '=' || character == ',' || character == ']') key_part_count = 1;
  }
};

}  // namespace

void require_toml_within_limits(std::string_view text, const std::filesystem::path& file) {
  SyntaxCounts counts;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == '#') offset = std::min(text.find('\n', offset), text.size() - 1);
    const char character = text[offset];
    if (character == '"' || character == '\'') offset = find_string_end(text, offset);
    counts.add_character(character);
    const auto enforce_limit = [&](std::size_t count, std::size_t limit, const char* scope,
                                   const char* unit) {
      if (count <= limit) return;
      throw InputError(fmt::format("{}:{}: {} may have at most {} {}", file.string(),
                                   1 + std::ranges::count(text.substr(0, offset), '\n'), scope, limit, unit));
    };
    enforce_limit(counts.key_part_count, max_key_parts, "a key", "parts");
    enforce_limit(counts.table_count, max_tables, "a file", "tables");
    enforce_limit(counts.key_count, max_keys, "a file", "keys");
    enforce_limit(counts.element_count, max_elements, "a file", "array elements");
  }
}

}  // namespace plumbline
