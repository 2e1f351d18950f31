#include "support/source/declarators.hpp"

#include <algorithm>

namespace plumbline {
namespace {

/// Parses up to the next separating comma or the end of `range`.
Declarator parse_declarator(const TokenSequence& tokens, TokenRange range) {
  Declarator declarator{.range = range, .name_index = tokens.size()};
  std::size_t template_depth = 0;
  for (std::size_t index = range.begin; index < range.end; index = tokens.skip_token_or_group(index)) {
    const std::string_view token = tokens[index];
    if (token == "<") ++template_depth;
    if (token == ">" && template_depth > 0) --template_depth;
    if (template_depth > 0) continue;
    if (token == "," || token == "=") {
      // In an initializer, `<` is an operator and not a bracket.
      while (index < range.end && tokens[index] != ",") index = tokens.skip_token_or_group(index);
      declarator.range.end = std::min(index, range.end);
      break;
    }
    if (is_identifier(token) && !is_attribute_keyword(token)) declarator.name_index = index;
    // A pointer to an array, as in `float (*rows)[4]`.
    if (token == "(" && tokens[index + 1] == "*")
      declarator.name_index = tokens.find_closing_bracket(index) - 1;
  }
  if (!is_identifier(tokens[declarator.name_index])) declarator.name_index = tokens.size();
  return declarator;
}

}  // namespace

bool is_attribute_keyword(std::string_view token) {
  return is_any_of(token, {"__attribute__", "alignas", "__align__"});
}

std::vector<Declarator> parse_declarators(const TokenSequence& tokens, TokenRange range) {
  std::vector<Declarator> declarators;
  range.end = std::min(range.end, tokens.size());
  while (range.begin < range.end) {
    const Declarator declarator = parse_declarator(tokens, range);
    if (declarator.range.end > range.begin) declarators.push_back(declarator);
    range.begin = declarator.range.end + 1;
  }
  return declarators;
}

}  // namespace plumbline
