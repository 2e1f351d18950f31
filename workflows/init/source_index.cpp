#include "workflows/init/source_index.hpp"

#include "support/source/declarators.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::workflows {

using backends::device::VectorType;

std::optional<double> parse_numeric_literal(std::string_view token) {
  // Identifiers such as `inf` and `nan` would otherwise parse as numbers.
  if (token.find_first_of(".0123456789") != 0) return std::nullopt;
  return consume_number<double>(token);
}

SourceIndex::SourceIndex(const TokenSequence& tokens)
    : types_(tokens), code_(tokens.copy_without_directives()) {
  index_macros(tokens);
  index_structs();
}

void SourceIndex::index_macros(const TokenSequence& tokens) {
  for (std::size_t name_index = 2; name_index < tokens.size(); ++name_index) {
    if (tokens[name_index - 2] != "#" || tokens[name_index - 1] != "define") continue;
    const std::size_t line = tokens.get_token(name_index).line;
    std::vector<std::string_view> body;
    for (std::size_t index = name_index + 1;
         index < tokens.size() && tokens.get_token(index).line == line && tokens[index] != "#"; ++index) {
      body.push_back(tokens[index]);
    }
    macro_bodies_.emplace(tokens[name_index], std::move(body));
  }
}

void SourceIndex::index_structs() {
  for (std::size_t index = 0; index < code_.size(); ++index) {
    if (code_[index] != "struct") continue;
    std::size_t brace_index = index + 1;
    while (brace_index < code_.size() && !is_any_of(code_[brace_index], {"{", ";", "*", "struct"}))
      ++brace_index;
    if (code_[brace_index] != "{") continue;
    const TokenRange body = code_.get_bracket_contents(brace_index);
    // An anonymous struct has the keyword or an attribute before the brace.
    if (!is_any_of(code_[brace_index - 1], {"struct", ")"})) struct_bodies_[code_[brace_index - 1]] = body;
    if (code_[index - 1] == "typedef") struct_bodies_[code_[body.end + 1]] = body;
    index = body.end;
  }
}

std::vector<std::string_view> SourceIndex::expand_macros(TokenRange range) const {
  std::vector<std::string_view> expansion;
  for (std::size_t index = range.begin; index < range.end; ++index) {
    if (macro_bodies_.count(code_[index]) == 1) {
      expansion.append_range(macro_bodies_.find(code_[index])->second);
    } else {
      expansion.push_back(code_[index]);
    }
  }
  return expansion;
}

std::optional<double> SourceIndex::evaluate_constant(std::size_t index) const {
  const std::vector<std::string_view> expansion = expand_macros({index, index + 1});
  return expansion.size() == 1 ? parse_numeric_literal(expansion.front()) : std::nullopt;
}

std::string SourceIndex::find_declared_name(TokenRange declaration) const {
  const std::vector<Declarator> declarators = parse_declarators(code_, declaration);
  const std::string_view name = declarators.empty() ? "" : code_[declarators.front().name_index];
  return std::string(name.empty() ? "unnamed" : name);
}

std::optional<VectorType> SourceIndex::find_declared_type(TokenRange declaration) const {
  for (std::size_t index = declaration.begin; index + 1 < declaration.end; ++index) {
    if (const auto type = types_.resolve_type(code_[index])) return type;
  }
  return std::nullopt;
}

std::vector<DeclaredVariable> SourceIndex::list_struct_members(TokenRange declaration) const {
  std::vector<DeclaredVariable> members;
  for (std::size_t index = declaration.begin; index + 1 < declaration.end && members.empty(); ++index) {
    const auto body = struct_bodies_.find(code_[index]);
    if (body == struct_bodies_.end()) continue;
    for (const TokenRange statement : code_.split_range(body->second, ";")) {
      members.append_range(parse_variables(statement));
    }
  }
  return members;
}

std::vector<DeclaredVariable> SourceIndex::parse_variables(TokenRange declaration) const {
  const std::optional<VectorType> type = find_declared_type(declaration);
  std::vector<DeclaredVariable> variables;
  for (const Declarator& declarator : parse_declarators(code_, declaration)) {
    const TokenRange range = declarator.range;
    DeclaredVariable& variable = variables.emplace_back(DeclaredVariable{
        .name = find_declared_name(range), .type = type, .is_pointer = code_.contains_token(range, "*")});
    const std::size_t bracket_index = code_.find_token(range, "[");
    if (bracket_index == range.end || !type) continue;
    const double length = evaluate_constant(bracket_index + 1).value_or(0);
    variable.is_array = true;
    if (type->component_count == 1 && length >= 1 && length <= 4) {
      variable.type->component_count = static_cast<std::size_t>(length);
    } else {
      variable.type.reset();
    }
  }
  return variables;
}

}  // namespace plumbline::workflows
