#include "simulators/cuda/translator/translate.hpp"

#include <fmt/core.h>

#include "simulators/cuda/translator/ptx.hpp"
#include "simulators/cuda/translator/translation_unit.hpp"
#include "simulators/cuda/translator/variables.hpp"
#include "support/source/declarators.hpp"

namespace plumbline::simulators::cuda {
namespace {

bool is_asm_keyword(std::string_view token) { return is_any_of(token, {"asm", "__asm__", "__asm"}); }

/// Whether `<<<` or `>>>`, which is three tokens, starts at `index`.
bool has_triple_bracket(const TokenSequence& tokens, std::size_t index, std::string_view bracket) {
  return tokens[index] == bracket && tokens[index + 1] == bracket && tokens[index + 2] == bracket;
}

/// Wraps the body of a `__global__` function in a lambda. The simulator's launch.hpp describes the protocol.
void translate_kernel_definition(TranslationUnit& unit, std::size_t keyword_index) {
  const TokenSequence& tokens = unit.tokens;
  unit.editor.erase_token(tokens[keyword_index]);
  const std::size_t body_index = tokens.find_in_scope(keyword_index, {"{", ";"});
  if (tokens[body_index] != "{") return;
  // The runtime identifies a kernel by an address inside it, so it must not be inlined, cloned or merged.
  unit.editor.replace_token(tokens[keyword_index], "__attribute__((noipa))");
  unit.editor.insert_after(tokens[body_index],
                           " ::plumbline_simulator::define_launch(__func__, [=]() mutable -> void {");
  unit.editor.insert_after(tokens[tokens.skip_token_or_group(body_index) - 1], "); }");
}

/// Turns `kernel<<<configuration>>>(arguments)` into an ordinary call, followed by a call that launches it.
void translate_kernel_launch(TranslationUnit& unit, std::size_t opening_index) {
  const TokenSequence& tokens = unit.tokens;
  std::size_t closing_index = opening_index + 3;
  while (!has_triple_bracket(tokens, closing_index, ">") || tokens[closing_index + 3] != "(") {
    if (closing_index >= tokens.size() || tokens[closing_index] == ";") return;
    closing_index = tokens.skip_token_or_group(closing_index);
  }
  const std::string configuration = tokens.join_tokens({opening_index + 3, closing_index});
  unit.editor.insert_after(tokens[tokens.skip_token_or_group(closing_index + 3) - 1],
                           fmt::format(", (void)::plumbline_simulator::launch_kernel({})", configuration));
  unit.erase_tokens({opening_index, closing_index + 3});
}

std::string format_dynamic_shared_definition(std::string_view name) {
  return fmt::format(
      " static {0}_plumbline_type& {0} = reinterpret_cast<{0}_plumbline_type&>("
      "::plumbline_simulator::dynamic_shared.bytes);",
      name);
}

std::string format_static_shared_definition(std::string_view name) {
  return fmt::format(
      " static ::plumbline_simulator::SharedVariable<{0}_plumbline_type> {0}_plumbline_storage;"
      " static constexpr {0}_plumbline_type& {0} = {0}_plumbline_storage.value;"
      " [[maybe_unused]] const bool {0}_plumbline_claimed ="
      " ::plumbline_simulator::initialize_shared_variable({0}_plumbline_storage, \"{0}\");",
      name);
}

/// Turns `__shared__ float a[4]` into `typedef float a_plumbline_type[4]` and defines `a` as a reference to
/// the simulator's storage. With the typedef, the translator does not need to parse the type.
void translate_shared_declaration(TranslationUnit& unit, std::size_t keyword_index) {
  const TokenSequence& tokens = unit.tokens;
  const std::size_t end = tokens.find_in_scope(keyword_index, {";"});
  if (tokens[end] != ";") return;
  bool is_dynamic = false;
  for (std::size_t index = find_declaration_start(tokens, keyword_index); index < end;
       index = tokens.skip_token_or_group(index)) {
    is_dynamic |= tokens[index] == "extern";
    if (is_any_of(tokens[index], {"extern", "static"})) unit.editor.erase_token(tokens[index]);
    if (is_attribute_keyword(tokens[index]))
      unit.erase_tokens({index, tokens.skip_token_or_group(index + 1)});
  }
  unit.editor.replace_token(tokens[keyword_index], "typedef");
  for (const Declarator& declarator : parse_declarators(tokens, {keyword_index, end})) {
    const std::string_view name = tokens[declarator.name_index];
    unit.editor.insert_after(name, "_plumbline_type");
    unit.editor.insert_after(tokens[end], is_dynamic ? format_dynamic_shared_definition(name)
                                                     : format_static_shared_definition(name));
  }
}

/// Makes the condition of a `while` or `for` loop yield to other threads, because the loop may spin on
/// volatile memory that one of them writes. Loops with an increment, and conditions that may be declarations,
/// are left unchanged.
void insert_loop_yield(TranslationUnit& unit, std::size_t keyword_index) {
  const TokenSequence& tokens = unit.tokens;
  const bool is_for_loop = tokens[keyword_index] == "for";
  const std::string_view terminator = is_for_loop ? ";" : ")";
  const std::size_t begin =
      1 + (is_for_loop ? tokens.find_in_scope(keyword_index + 2, {";"}) : keyword_index + 1);
  if (is_for_loop && tokens[begin - 1] != ";") return;
  const std::size_t end = tokens.find_in_scope(begin, {terminator, "="});
  if (tokens[end] != terminator || (is_for_loop && tokens[end + 1] != ")")) return;
  unit.editor.insert_after(tokens[begin - 1], begin == end ? "::plumbline_simulator::record_poll()"
                                                           : "::plumbline_simulator::record_poll(), ");
}

bool uses_volatile_memory(const TokenSequence& tokens) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] == "volatile" && !is_asm_keyword(tokens[index - 1])) return true;
  }
  return false;
}

bool has_parameter_list(const TokenSequence& tokens, TokenRange declaration) {
  for (std::size_t index = declaration.begin; index < declaration.end;
       index = tokens.skip_token_or_group(index)) {
    if (tokens[index] == "(" && !is_attribute_keyword(tokens[index - 1])) return true;
  }
  return false;
}

bool is_callable_on_device(const TokenSequence& tokens, TokenRange declaration) {
  for (std::size_t index = declaration.begin; index < declaration.end;
       index = tokens.skip_token_or_group(index)) {
    const bool is_device_attribute =
        is_cuda_attribute(tokens, index) && tokens[index + 3] != "plumbline_host";
    if (is_device_attribute || is_any_of(tokens[index], {"__global__", "constexpr"})) return true;
  }
  return false;
}

/// Whether the brace starts an initializer, as in `Body() : mass{1}, x{2} {` or `int table[] = {f(1), 2};`.
bool is_initializer_brace(const TokenSequence& tokens, std::size_t brace_index) {
  const std::string_view previous_token = tokens[brace_index - 1];
  const std::string_view token_after_group = tokens[tokens.skip_token_or_group(brace_index)];
  return previous_token == "=" || (is_identifier(previous_token) && is_any_of(token_after_group, {",", "{"}));
}

void remove_host_function_bodies(TranslationUnit& unit) {
  const TokenSequence& tokens = unit.tokens;
  std::size_t declaration_start = 0;
  for (std::size_t index = 0; index < tokens.size();) {
    const std::string_view token = tokens[index];
    const bool opens_block = token == "{" && !is_initializer_brace(tokens, index);
    const bool opens_bridge_namespace = opens_block && tokens[index - 1] == "plumbline_bridge";
    const bool opens_function_body = opens_block && has_parameter_list(tokens, {declaration_start, index});
    if (opens_function_body && !is_callable_on_device(tokens, {declaration_start, index})) {
      unit.erase_tokens({index + 1, tokens.skip_token_or_group(index) - 1});
      unit.editor.insert_after(token,
                               "::plumbline_simulator::report_unsupported_feature(\"something that this "
                               "source's host code uses\");");
    }
    const bool enters_block = opens_block && !opens_function_body && !opens_bridge_namespace;
    index = enters_block ? index + 1 : tokens.skip_token_or_group(index);
    if (opens_block || token == ";" || token == "}") declaration_start = index;
  }
}

}  // namespace

std::string translate_source(std::string_view preprocessed_source) {
  TranslationUnit unit(preprocessed_source);
  const TokenSequence& tokens = unit.tokens;
  const bool may_spin = uses_volatile_memory(tokens);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    if (token == "__global__") translate_kernel_definition(unit, index);
    if (is_cuda_attribute(tokens, index)) unit.erase_tokens({index, tokens.skip_token_or_group(index + 1)});
    if (token == "__shared__") translate_shared_declaration(unit, index);
    if (token == "__noinline__" && tokens[index - 1] != "(") {
      unit.editor.replace_token(token, "__attribute__((noinline))");
    }
    if (has_triple_bracket(tokens, index, "<") && tokens[index - 1] != "operator") {
      translate_kernel_launch(unit, index);
    }
    if (is_asm_keyword(token)) translate_asm_statement(unit, index);
    if (may_spin && is_any_of(token, {"while", "for"})) insert_loop_yield(unit, index);
  }
  register_variables(unit);
  return unit.editor.apply_edits();
}

std::string translate_device_code(std::string_view preprocessed_source) {
  TranslationUnit unit(preprocessed_source);
  remove_host_function_bodies(unit);
  return translate_source(unit.editor.apply_edits());
}

}  // namespace plumbline::simulators::cuda
