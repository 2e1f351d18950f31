#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/device/scalar.hpp"
#include "backends/device/variables.hpp"

// Arithmetic expressions in manifests; see docs/manifest.md.
namespace plumbline::backends::device {

/// Limits both the number of characters and the number of nodes after user-defined names are expanded.
constexpr std::size_t max_expression_size = 4096;
constexpr std::size_t max_expression_depth = 64;

class Expression {
 public:
  /// The user-defined names that an expression may refer to.
  struct SymbolTable {
    std::function<const Expression*(const std::string&)> find_definition;  ///< Null for an undefined name.
    std::vector<std::string> suggested_names;
  };

  /// `location` is the prefix of every error message about the expression. Throws InputError.
  static Expression parse_text(std::string_view text, std::string location, const SymbolTable& symbols = {});

  double compute_value(const VariableValues& values) const { return evaluate_node(nodes_.back(), values); }

  /// Throws InputError unless the value is an integer from 0 to 2^53.
  std::size_t compute_count(const VariableValues& values) const;

  /// Throws InputError if `type` cannot represent the value.
  void store_value(const VariableValues& values, Scalar type, std::byte* address) const;

  bool uses_variable(Variable variable) const;
  bool uses_category(VariableCategory category) const;

  /// True for a physical quantity or a fraction, and false for a count.
  bool is_real_valued() const { return nodes_.back().is_real; }

  /// The variable, if the expression consists of nothing else.
  std::optional<Variable> get_sole_variable() const { return nodes_.back().variable; }

  /// The type of the cast around the whole expression, if there is one.
  std::optional<Scalar> get_cast_type() const { return cast_type_; }

  /// The cast type. Without a cast, `real_type` for a real-valued expression and i32 for a count.
  Scalar infer_type(Scalar real_type) const {
    return cast_type_.value_or(is_real_valued() ? real_type : Scalar::i32);
  }

  std::size_t get_node_count() const { return nodes_.size(); }
  const std::string& get_text() const { return text_; }

  /// Throws InputError("LOCATION: 'TEXT' predicate").
  [[noreturn]] void throw_error(std::string_view predicate) const;

 private:
  friend class ExpressionParser;

  struct Node {
    double (*apply_operation)(const std::array<double, 3>&) = nullptr;  ///< Null for a leaf.
    std::vector<std::size_t> operand_indices;
    std::optional<Variable> variable;
    double constant = 0;
    bool is_real = false;
  };

  Expression() = default;
  double evaluate_node(const Node& node, const VariableValues& values) const;

  std::vector<Node> nodes_;  ///< Operands precede their operation, so the last node is the root.
  std::optional<Scalar> cast_type_;
  std::string text_;
  std::string location_;
};

}  // namespace plumbline::backends::device
