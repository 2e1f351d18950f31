#include "workflows/init/usage_heuristics.hpp"

namespace plumbline::workflows {
namespace {

/// The index of the token before a name and its qualifier, such as the `+` in `+ params.eps`.
std::size_t find_preceding_token(const TokenSequence& tokens, std::size_t name_index) {
  return name_index - (tokens[name_index - 1] == "." ? 3 : 1);
}

bool is_atomic_operand(const TokenSequence& tokens, std::size_t name_index) {
  std::size_t index = find_preceding_token(tokens, name_index);
  if (tokens[index] == "&") --index;
  return tokens[index] == "(" && tokens[index - 1].starts_with("atomic");
}

}  // namespace

bool is_added_without_squaring(std::string_view name, const TokenSequence& tokens) {
  const std::string_view unqualified_name = name.substr(name.rfind('.') + 1);
  bool is_added = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] != unqualified_name) continue;
    if (tokens[index + 1] == "*") return false;
    is_added |= is_any_of(tokens[find_preceding_token(tokens, index)], {"+", "+="});
  }
  return is_added;
}

bool is_only_accumulated(std::string_view array_name, const TokenSequence& tokens) {
  bool is_accumulated = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] != array_name) continue;
    is_accumulated |= is_atomic_operand(tokens, index);
    if (tokens[index + 1] != "[") continue;
    index = tokens.find_closing_bracket(index + 1);
    const std::string_view next_operator = tokens[index + (tokens[index + 1] == "." ? 3 : 1)];
    if (next_operator == "=") return false;
    is_accumulated |= is_any_of(next_operator, {"+=", "-="});
  }
  return is_accumulated;
}

}  // namespace plumbline::workflows
