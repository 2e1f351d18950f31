#include "simulators/cuda/translator/variables.hpp"

#include <fmt/core.h>

#include "support/source/declarators.hpp"

namespace plumbline::simulators::cuda {
namespace {

/// The name of an enumerator of MemorySpace. `__managed__` and `__constant__` may accompany `__device__`.
std::string_view find_memory_space(const TokenSequence& tokens, TokenRange declaration) {
  if (tokens.contains_token(declaration, "plumbline_managed")) return "managed";
  if (tokens.contains_token(declaration, "plumbline_constant")) return "constant";
  return tokens.contains_token(declaration, "plumbline_device") ? "device" : "host";
}

/// Whether the body of a `__host__ __device__` function contains `name`.
bool is_named_in_host_device_function(const TokenSequence& tokens, std::string_view name) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index + 3] != "plumbline_host") continue;
    const std::size_t body_index = tokens.find_in_scope(index, {"{", ";"});
    if (tokens[body_index] == "{" &&
        tokens.contains_token({find_declaration_start(tokens, index), body_index}, "plumbline_device") &&
        tokens.contains_token(tokens.get_bracket_contents(body_index), name)) {
      return true;
    }
  }
  return false;
}

bool is_class_key(std::string_view token) { return is_any_of(token, {"struct", "class", "union", "enum"}); }

/// Whether the declaration can only be the definition of variables. Parentheses outside an initializer may be
/// a parameter list.
bool is_variable_definition(const TokenSequence& tokens, TokenRange declaration) {
  bool in_initializer = false;
  for (std::size_t index = declaration.begin; index < declaration.end;
       index = tokens.skip_token_or_group(index)) {
    const std::string_view token = tokens[index];
    if (token == "=" || token == ",") in_initializer = token == "=";
    if (in_initializer) continue;
    if (token == "(" && !is_attribute_keyword(tokens[index - 1])) return false;
    if (is_any_of(token, {"typedef", "using", "template", "extern", "namespace", "constexpr", "thread_local",
                          "__thread", "operator", "auto", "&", "&&", ":", "__shared__"})) {
      return false;
    }
  }
  return true;
}

/// Excludes the name of a type, as in `struct Body;`, and the definition of a static member.
bool is_variable_name(const TokenSequence& tokens, std::size_t name_index, TokenRange declaration) {
  if (name_index >= declaration.end || name_index == declaration.begin || is_class_key(tokens[name_index]))
    return false;
  std::size_t previous_index = name_index - 1;
  if (tokens[previous_index] == "::" || is_class_key(tokens[previous_index])) return false;
  // In `struct alignas(16) Body {...};` and `struct Body final {...};` the last identifier precedes the body.
  for (; previous_index + 1 > declaration.begin && tokens[previous_index] != "}"; --previous_index) {
    if (!is_class_key(tokens[previous_index])) continue;
    return is_identifier(tokens[name_index - 1]) && tokens[name_index + 1] != "{";
  }
  return true;
}

/// Registering a variable keeps the linker from discarding it, and with it any function that its initializer
/// names. That function may have undefined references.
bool has_literal_initializer(const TokenSequence& tokens, const Declarator& declarator) {
  for (std::size_t index = tokens.find_in_scope(declarator.name_index, {"=", "{", ",", ";"});
       index < declarator.range.end; ++index) {
    if (is_identifier(tokens[index]) && !is_any_of(tokens[index], {"true", "false", "nullptr", "__null"}))
      return false;
  }
  return true;
}

void register_declared_variables(TranslationUnit& unit, TokenRange declaration, bool is_global_namespace) {
  const TokenSequence& tokens = unit.tokens;
  if (!is_variable_definition(tokens, declaration)) return;
  const std::string_view space = find_memory_space(tokens, declaration);
  for (const Declarator& declarator : parse_declarators(tokens, declaration)) {
    if (!is_variable_name(tokens, declarator.name_index, declaration)) return;
    // In an initializer, a comma after `<` may separate template arguments instead of declarators.
    const TokenRange preceding{tokens.find_in_scope(declaration.begin, {"=", ";"}), declarator.range.begin};
    if (tokens.contains_token(preceding, "<")) return;
    if (space == "host" && !has_literal_initializer(tokens, declarator)) continue;
    const std::string_view name = tokens[declarator.name_index];
    const bool allows_host_reads = space == "host" || is_named_in_host_device_function(tokens, name);
    // An unqualified name in the global namespace may be ambiguous after a using-directive.
    unit.editor.insert_after(
        tokens[declaration.end],
        fmt::format(" [[maybe_unused]] static const bool {0}_plumbline_registered = "
                    "::plumbline_simulator::register_variable("
                    "{1}{0}, {{\"{0}\", ::plumbline_simulator::MemorySpace::{2}, {3}}});",
                    name, is_global_namespace ? "::" : "", space, allows_host_reads));
  }
}

/// Whether the tokens before a brace may belong to a function definition, which ends without a semicolon.
bool is_function_header(const TokenSequence& tokens, TokenRange header) {
  for (std::size_t index = header.begin; index < header.end; index = tokens.skip_token_or_group(index)) {
    if (tokens[index] == "operator" || (tokens[index] == "=" && tokens[header.begin] == "template"))
      return true;
    if (tokens[index] == "=") return false;
    if (tokens[index] == "(" && !is_attribute_keyword(tokens[index - 1])) return true;
  }
  return false;
}

void register_namespace_variables(TranslationUnit& unit, TokenRange body, bool is_global_namespace,
                                  unsigned depth) {
  constexpr unsigned max_depth = 256;
  const TokenSequence& tokens = unit.tokens;
  std::size_t start = body.begin;
  for (std::size_t index = start; index < body.end && depth < max_depth;
       index = tokens.skip_token_or_group(index)) {
    if (tokens[index] == ";") {
      register_declared_variables(unit, {start, index}, is_global_namespace);
      start = index + 1;
    }
    if (tokens[index] != "{") continue;
    const bool is_namespace = tokens[start] == "namespace" || tokens[start + 1] == "namespace";
    const bool is_linkage_block = tokens[start] == "extern" && index == start + 2;
    if (is_namespace || is_linkage_block) {
      register_namespace_variables(unit, tokens.get_bracket_contents(index),
                                   is_global_namespace && !is_namespace, depth + 1);
    } else if (!is_function_header(tokens, {start, index}) ||
               tokens[tokens.skip_token_or_group(index)] == ",") {
      continue;
    }
    start = tokens.skip_token_or_group(index);
  }
}

}  // namespace

bool is_cuda_attribute(const TokenSequence& tokens, std::size_t index) {
  return tokens[index] == "__attribute__" &&
         is_any_of(tokens[index + 3],
                   {"plumbline_host", "plumbline_device", "plumbline_constant", "plumbline_managed"});
}

void register_variables(TranslationUnit& unit) {
  register_namespace_variables(unit, {0, unit.tokens.size()}, true, 0);
}

}  // namespace plumbline::simulators::cuda
