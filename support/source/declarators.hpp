#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "support/source/token_sequence.hpp"

// A heuristic parser for C declarations. It does not know which identifiers are types.
namespace plumbline {

/// One comma-separated part of a declaration or of a parameter list. The first part includes the type.
struct Declarator {
  TokenRange range;
  /// The token index of the declared name, or TokenSequence::size() if the part has no identifier.
  std::size_t name_index = 0;
};

/// Whether `token` starts an attribute that takes arguments, such as `alignas(16)`.
bool is_attribute_keyword(std::string_view token);

/// Splits `float a, *b = f(1, 2), c[3]` into three declarators. The name of each is its last identifier
/// before the initializer, outside brackets, template arguments and attributes.
std::vector<Declarator> parse_declarators(const TokenSequence& tokens, TokenRange range);

}  // namespace plumbline
