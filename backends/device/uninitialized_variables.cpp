#include "backends/device/uninitialized_variables.hpp"

#include <fmt/core.h>

#include <vector>

#include "backends/device/vector_type.hpp"
#include "support/source/declarators.hpp"

namespace plumbline::backends::device {
namespace {

bool is_statement_boundary(std::string_view token) { return is_any_of(token, {";", "{", "}"}); }

/// Appends `initializer` to each declarator that consists of a name only. Returns the index of the token that
/// ends the declaration.
std::size_t initialize_declarators(const TokenSequence& code, std::size_t type_index,
                                   std::string_view initializer, SourceEditor& editor) {
  const std::size_t end = code.find_in_scope(type_index + 1, {";", "{", "}"});
  for (const auto& [range, name_index] : parse_declarators(code, {type_index + 1, end})) {
    if (name_index == range.begin && is_any_of(code[name_index + 1], {",", ";"})) {
      editor.insert_after(code[name_index], initializer);
    }
  }
  return end;
}

}  // namespace

void poison_uninitialized_variables(const TokenSequence& tokens, std::string_view nan_format,
                                    SourceEditor& editor) {
  const TypeResolver types(tokens);
  const TokenSequence code = tokens.copy_without_directives();
  // One element per open brace: whether it starts a block of statements rather than a list of members.
  std::vector<bool> is_statement_block{false};
  bool in_struct_header = false;
  for (std::size_t index = 1; index < code.size(); ++index) {
    const std::string_view token = code[index];
    const std::string_view previous_token = code[index - 1];
    const bool starts_statement = is_statement_boundary(previous_token);
    if (token == "(") index = code.find_closing_bracket(index);
    if (token == "{") {
      is_statement_block.push_back(!in_struct_header &&
                                   (starts_statement || is_any_of(previous_token, {")", "else", "do"})));
    }
    if (token == "}" && is_statement_block.size() > 1) is_statement_block.pop_back();
    in_struct_header =
        (in_struct_header || is_any_of(previous_token, {"struct", "union"})) && !is_statement_boundary(token);
    if (!is_statement_block.back() || !starts_statement) continue;
    if (const auto type = types.resolve_type(token); type && is_floating_point(type->scalar)) {
      const std::string initializer = " = " + fmt::format(fmt::runtime(nan_format), token);
      index = initialize_declarators(code, index, initializer, editor) - 1;
    }
  }
}

}  // namespace plumbline::backends::device
