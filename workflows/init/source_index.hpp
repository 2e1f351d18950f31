#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/device/vector_type.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::workflows {

/// A struct member, a block member or a global variable.
struct DeclaredVariable {
  std::string name;
  std::optional<backends::device::VectorType> type;
  bool is_array = false;  ///< Such as `float r[3]`, which does not have the alignment of a vector.
  bool is_pointer = false;
};

/// The value of a numeric literal such as `1e-3f`.
std::optional<double> parse_numeric_literal(std::string_view token);

/// The code of a source without its directives, and an index of its macros, structs and type aliases. All
/// token indices refer to get_code(). The source must outlive the index.
class SourceIndex {
 public:
  explicit SourceIndex(const TokenSequence& tokens);

  const TokenSequence& get_code() const { return code_; }

  /// Expands, by one level, each macro that has exactly one definition.
  std::vector<std::string_view> expand_macros(TokenRange range) const;

  /// The value of a numeric literal, or of a macro that expands to one.
  std::optional<double> evaluate_constant(std::size_t index) const;

  /// The name in the first declarator, or "unnamed".
  std::string find_declared_name(TokenRange declaration) const;

  std::optional<backends::device::VectorType> find_declared_type(TokenRange declaration) const;

  /// The members of the declaration's type. Empty if that is not a known struct.
  std::vector<DeclaredVariable> list_struct_members(TokenRange declaration) const;

  /// Parses a declaration such as `float x, y, z`. An array of up to four scalars gets a vector type.
  std::vector<DeclaredVariable> parse_variables(TokenRange declaration) const;

 private:
  void index_macros(const TokenSequence& tokens);
  void index_structs();

  backends::device::TypeResolver types_;
  TokenSequence code_;
  std::multimap<std::string_view, std::vector<std::string_view>> macro_bodies_;
  std::map<std::string_view, TokenRange> struct_bodies_;
};

}  // namespace plumbline::workflows
