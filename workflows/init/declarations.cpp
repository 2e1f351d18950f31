#include "workflows/init/declarations.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "backends/device/buffer_config.hpp"
#include "support/source/declarators.hpp"

namespace plumbline::workflows {
namespace {

using ParameterKind = DeclaredParameter::Kind;

/// Kernels after this many are ignored. Declarations without a body count too.
constexpr std::size_t max_kernel_count = 128;

/// No driver has more binding points.
constexpr std::size_t max_binding_count = 128;

std::vector<std::string> parse_template_parameters(const SourceIndex& source, std::size_t start) {
  const TokenSequence& code = source.get_code();
  std::vector<std::string> names;
  if (code[start] != "template" || code[start + 1] != "<") return names;
  for (const Declarator& declarator : parse_declarators(code, code.get_bracket_contents(start + 1))) {
    names.push_back(source.find_declared_name(declarator.range));
  }
  return names;
}

DeclaredParameter make_member_parameter(const std::string& struct_name, const DeclaredVariable& member) {
  return {.name = member.is_pointer ? struct_name + "_" + member.name : member.name,
          .declaration_text = struct_name + "." + member.name,
          .kind = member.is_pointer ? ParameterKind::buffer : ParameterKind::value,
          .type = member.type,
          .array_name = member.name};
}

DeclaredParameter parse_parameter(const SourceIndex& source, TokenRange range) {
  const std::vector<std::string_view> expansion = source.expand_macros(range);
  const auto contains_any_of = [&](TokenSet candidates) {
    return std::ranges::find_first_of(expansion, candidates) != expansion.end();
  };
  const std::span pointee_tokens(expansion.begin(), std::ranges::find(expansion, "*"));
  DeclaredParameter parameter{.name = source.find_declared_name(range),
                              .declaration_text = source.get_code().join_tokens(range),
                              .is_read_only = std::ranges::contains(pointee_tokens, "const") ||
                                              contains_any_of({"__constant", "constant"}),
                              .type = source.find_declared_type(range),
                              .struct_members = source.list_struct_members(range)};
  if (contains_any_of({"*", "["})) {
    parameter.kind =
        contains_any_of({"__local", "local"}) ? ParameterKind::local_memory : ParameterKind::buffer;
  } else if (std::ranges::any_of(parameter.struct_members, &DeclaredVariable::is_pointer)) {
    for (const DeclaredVariable& member : std::exchange(parameter.struct_members, {})) {
      parameter.member_parameters.push_back(make_member_parameter(parameter.name, member));
    }
  }
  return parameter;
}

/// Parses the function whose `__kernel` or `__global__` is at `keyword_index`. Returns nothing if it has no
/// body.
std::optional<DeclaredKernel> parse_kernel(const SourceIndex& source, std::size_t keyword_index) {
  const TokenSequence& code = source.get_code();
  std::size_t start = keyword_index;
  while (start > 0 && !is_any_of(code[start], {"template", ";", "}"})) --start;
  for (std::size_t index = keyword_index + 1; index < code.size() && !is_any_of(code[index], {";", "{"});
       ++index) {
    if (code[index] != "(") continue;
    const TokenRange parameter_list = code.get_bracket_contents(index);
    if (code[parameter_list.end + 1] != "{") {
      index = parameter_list.end;
      continue;
    }
    DeclaredKernel kernel{
        .name = std::string(code[index - 1]),
        .template_parameters = parse_template_parameters(source, start),
        .has_fixed_group_size = code.contains_token({start, index}, "reqd_work_group_size")};
    for (const Declarator& declarator : parse_declarators(code, parameter_list)) {
      if (code.join_tokens(declarator.range) == "void") continue;
      kernel.parameters.push_back(parse_parameter(source, declarator.range));
    }
    return kernel;
  }
  return std::nullopt;
}

std::vector<DeclaredKernel> parse_kernels(const SourceIndex& source, auto is_kernel_keyword) {
  std::vector<DeclaredKernel> kernels;
  std::size_t keyword_count = 0;
  for (std::size_t index = 0; index < source.get_code().size() && keyword_count < max_kernel_count; ++index) {
    if (!is_kernel_keyword(index)) continue;
    ++keyword_count;
    if (auto kernel = parse_kernel(source, index)) kernels.push_back(std::move(*kernel));
  }
  return kernels;
}

/// Adds the uniforms or symbols in `declaration`. A struct adds one parameter per member.
void add_named_parameters(const SourceIndex& source, TokenRange declaration,
                          std::vector<DeclaredParameter>& parameters) {
  const auto add_parameter = [&](std::string name, const DeclaredVariable& variable) {
    parameters.push_back({.name = std::move(name),
                          .declaration_text = source.get_code().join_tokens(declaration),
                          .type = variable.type,
                          .is_set_by_name = true});
  };
  for (const DeclaredVariable& variable : source.parse_variables(declaration)) {
    if (parameters.size() > backends::device::max_buffer_count) return;
    const auto members =
        variable.type ? std::vector<DeclaredVariable>{} : source.list_struct_members(declaration);
    if (members.empty()) add_parameter(variable.name, variable);
    for (const DeclaredVariable& member : members) add_parameter(variable.name + "." + member.name, member);
  }
}

/// `header` is the block's qualifiers and name. Its opening brace is at header.end.
DeclaredParameter parse_storage_block(const SourceIndex& source, TokenRange header) {
  const TokenSequence& code = source.get_code();
  DeclaredParameter block{.name = std::string(code[header.end - 1]),
                          .declaration_text = code.join_tokens(header),
                          .kind = ParameterKind::buffer,
                          .is_read_only = code.contains_token(header, "readonly")};
  for (const TokenRange statement : code.split_range(code.get_bracket_contents(header.end), ";")) {
    if (!code.contains_token(statement, "[")) {
      block.header_members.append_range(source.parse_variables(statement));
      continue;
    }
    block.array_name = source.find_declared_name(statement);
    block.declaration_text += " { " + code.join_tokens(statement) + "; }";
    block.type = source.find_declared_type(statement);
    block.struct_members = source.list_struct_members(statement);
  }
  return block;
}

/// Keeps the blocks that have a binding point at the start of `parameters`, indexed by it.
void add_storage_block(const SourceIndex& source, TokenRange header,
                       std::vector<DeclaredParameter>& parameters) {
  DeclaredParameter block = parse_storage_block(source, header);
  const std::size_t keyword_index = source.get_code().find_token(header, "binding");
  const auto binding =
      keyword_index == header.end ? std::nullopt : source.evaluate_constant(keyword_index + 2);
  block.is_set_by_name = !binding || *binding >= max_binding_count;
  if (block.is_set_by_name) return parameters.push_back(std::move(block));
  const auto index = static_cast<std::size_t>(*binding);
  const std::size_t positional_count =
      std::ranges::count(parameters, false, &DeclaredParameter::is_set_by_name);
  if (index >= positional_count) {
    parameters.insert(parameters.begin() + positional_count, index + 1 - positional_count,
                      {.kind = ParameterKind::buffer});
  }
  parameters[index] = std::move(block);
}

DeclaredKernel parse_shader(const SourceIndex& source) {
  const TokenSequence& code = source.get_code();
  DeclaredKernel shader{.has_fixed_group_size = true};
  std::size_t statement_start = 0;
  for (std::size_t index = 0; index < code.size(); ++index) {
    if (!is_any_of(code[index], {";", "{"})) continue;
    const TokenRange header{statement_start, index};
    const std::size_t uniform_index = code.find_token(header, "uniform");
    const bool is_uniform = uniform_index != header.end;
    if (code[index] == "{") {
      const TokenRange body = code.get_bracket_contents(index);
      if (code.contains_token(header, "buffer")) add_storage_block(source, header, shader.parameters);
      for (const TokenRange statement :
           is_uniform ? code.split_range(body, ";") : std::vector<TokenRange>{}) {
        add_named_parameters(source, statement, shader.parameters);
      }
      index = body.end;
    } else if (is_uniform) {
      add_named_parameters(source, {uniform_index + 1, index}, shader.parameters);
    }
    statement_start = index + 1;
  }
  return shader;
}

/// True for an upper-case identifier that is not predefined by one of the languages.
bool is_user_macro_name(std::string_view token) {
  constexpr std::array predefined_prefixes{"_",    "CL",   "GL_",  "CUDA", "M_",
                                           "FLT_", "DBL_", "INT_", "NULL", "INFINITY"};
  return token.size() > 1 && is_identifier(token) &&
         token.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos &&
         std::ranges::none_of(predefined_prefixes,
                              [token](const char* prefix) { return token.starts_with(prefix); });
}

std::vector<std::string> find_undefined_macros(const TokenSequence& tokens) {
  std::set<std::string_view> used_names;
  std::set<std::string_view> declared_names;
  for (std::size_t index = 2; index + 2 < tokens.size(); ++index) {
    const std::string_view previous_token = tokens[index - 1];
    if (!is_user_macro_name(tokens[index])) continue;
    if (tokens.get_token(index).in_directive && previous_token != "define") continue;
    const bool is_declaration = is_identifier(previous_token) && previous_token != "return";
    (is_declaration ? declared_names : used_names).insert(tokens[index]);
  }
  std::erase_if(used_names, [&](std::string_view name) { return declared_names.contains(name); });
  return {used_names.begin(), used_names.end()};
}

/// The macros and `const` variables whose value is a numeric literal.
std::vector<DeclaredConstant> find_constants(const TokenSequence& tokens) {
  std::vector<DeclaredConstant> constants;
  for (std::size_t index = 2; index + 2 < tokens.size(); ++index) {
    const bool is_macro = tokens[index - 1] == "define";
    const bool is_const_variable =
        tokens[index + 1] == "=" &&
        is_any_of(tokens[index - 2], {"const", "constexpr", "__constant", "__constant__"});
    if (!is_macro && !is_const_variable) continue;
    if (const auto value = parse_numeric_literal(tokens[index + (is_macro ? 1 : 2)])) {
      constants.push_back({std::string(tokens[index]), *value});
    }
  }
  return constants;
}

SourceDeclarations make_declarations(const TokenSequence& tokens, std::vector<DeclaredKernel> kernels) {
  return {.kernels = std::move(kernels),
          .constants = find_constants(tokens),
          .undefined_macros = find_undefined_macros(tokens)};
}

}  // namespace

SourceDeclarations parse_opencl_declarations(const TokenSequence& tokens) {
  const SourceIndex source(tokens);
  const auto is_kernel_keyword = [&code = source.get_code()](std::size_t index) {
    return is_any_of(code[index], {"__kernel", "kernel"}) &&
           is_any_of(code[index + 1], {"void", "__attribute__"});
  };
  return make_declarations(tokens, parse_kernels(source, is_kernel_keyword));
}

SourceDeclarations parse_cuda_declarations(const TokenSequence& tokens) {
  const SourceIndex source(tokens);
  const TokenSequence& code = source.get_code();
  const auto is_kernel_keyword = [&](std::size_t index) { return code[index] == "__global__"; };
  SourceDeclarations declarations = make_declarations(tokens, parse_kernels(source, is_kernel_keyword));
  for (std::size_t index = 0; index < code.size(); ++index) {
    declarations.has_dynamic_shared_memory |= code[index] == "extern" && code[index + 1] == "__shared__";
    if (code[index] != "__constant__") continue;
    const TokenRange declaration{index + 1, code.find_token({index, code.size()}, ";")};
    if (!code.contains_token(declaration, "="))
      add_named_parameters(source, declaration, declarations.symbols);
    index = declaration.end;
  }
  return declarations;
}

SourceDeclarations parse_glsl_declarations(const TokenSequence& tokens) {
  return make_declarations(tokens, {parse_shader(SourceIndex(tokens))});
}

}  // namespace plumbline::workflows
