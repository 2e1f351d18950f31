#include "workflows/init/name_heuristics.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "support/source/regex.hpp"

namespace plumbline::workflows {
namespace {

/// Longer names are truncated, which bounds the matching time.
constexpr std::size_t max_name_length = 80;

/// Splits a name into lower-case parts, each surrounded by spaces, and removes a scope prefix: "g_nBodies"
/// becomes " n bodies ".
std::string normalize_name(std::string_view name) {
  name = name.substr(name.rfind('.') + 1, max_name_length);
  std::string parts = " ";
  bool follows_lower_case = false;
  for (const unsigned char character : name) {
    if (follows_lower_case && (std::isupper(character) != 0 || std::isdigit(character) != 0)) parts += ' ';
    parts += character == '_' ? ' ' : static_cast<char>(std::tolower(character));
    follows_lower_case = std::islower(character) != 0;
  }
  parts += ' ';
  static const Regex scope_prefix("^ +([gudc]|dev|gl) ");
  // In "g" and "g_const", the g is the gravitational constant and not a prefix.
  static const Regex uninformative_name("^ *(const\\w* *)?$");
  const std::optional<RegexMatch> prefix = scope_prefix.find_match(parts);
  if (prefix && !uninformative_name.has_match(parts.substr(prefix->end))) parts.erase(0, prefix->end - 1);
  return parts;
}

/// Matches complete parts of a normalized name.
Regex make_name_pattern(const std::string& alternatives) { return Regex(" (" + alternatives + ") "); }

struct NameRule {
  Regex pattern;
  std::string_view quantity;
  bool is_vector = false;  ///< `quantity` is a prefix, to which an axis is appended.
};

/// Returns the first rule that matches, or null.
const NameRule* find_matching_rule(std::span<const NameRule> rules, const std::string& normalized_name) {
  const auto rule = std::ranges::find_if(
      rules, [&](const NameRule& candidate) { return candidate.pattern.has_match(normalized_name); });
  return rule == rules.end() ? nullptr : &*rule;
}

}  // namespace

std::string infer_parameter_quantity(std::string_view name) {
  static const std::array<NameRule, 7> rules{{
      {make_name_pattern("tiles?|blocks?|groups?|steps|threads?|offset|iter\\w*"), placeholder_value},
      {make_name_pattern("(eps|soft)[a-z]* ?(2|sq\\w*)|e 2"), "eps2"},
      {make_name_pattern("eps\\w*|soft\\w*"), "eps"},
      {make_name_pattern("dt|delta ?t\\w*|time ?(step|delta)|delta"), "dt"},
      {make_name_pattern("damp\\w*"), "damping"},
      {make_name_pattern("g|gconst\\w*|grav\\w*|bigg"), "G"},
      {make_name_pattern("n|np|n?(um)?(bod|part)\\w*|num\\w*|count|size"), "n"},
  }};
  const NameRule* const rule = find_matching_rule(rules, normalize_name(name));
  return std::string(rule == nullptr ? placeholder_value : rule->quantity);
}

std::vector<std::string> infer_body_quantities(std::string_view name) {
  static const std::array<NameRule, 5> rules{{
      {.pattern = make_name_pattern("pot\\w*|phi|pt"), .quantity = "potential"},
      {.pattern = make_name_pattern("(new|old)?vel\\w*|v[xyz]?|speeds?"), .quantity = "v", .is_vector = true},
      {.pattern = make_name_pattern("acc\\w*|forces?[xyz]?|[af][xyz]?|field"),
       .quantity = "a",
       .is_vector = true},
      {.pattern = make_name_pattern(
           "(new|old)?pos\\w*|[pr][xyz]?|[xyz]|bod(y|ies)|particles?|coord\\w*|points?|locations?"),
       .quantity = "",
       .is_vector = true},
      {.pattern = make_name_pattern("m|mass(es)?"), .quantity = "m"},
  }};
  static const Regex component_pattern = make_name_pattern("(pos|vel|acc|force|[pravf])?[xyz]");
  const std::string normalized_name = normalize_name(name);
  const NameRule* const rule = find_matching_rule(rules, normalized_name);
  if (rule == nullptr) return {};
  const std::string quantity(rule->quantity);
  if (!rule->is_vector) return {quantity};
  if (const auto component = component_pattern.find_match(normalized_name)) {
    return {quantity + component->first_group.back()};
  }
  return {quantity + "x", quantity + "y", quantity + "z"};
}

bool is_group_size_name(std::string_view name) {
  static const Regex pattern =
      make_name_pattern("(block|(work ?)?group|wg|local|tile) ?(size|dim)|threads per block|tpb");
  return pattern.has_match(normalize_name(name));
}

bool is_output_name(std::string_view name) {
  static const Regex pattern = make_name_pattern("new\\w*|out(put)?|dst|dest|next|write");
  return pattern.has_match(normalize_name(name));
}

}  // namespace plumbline::workflows
