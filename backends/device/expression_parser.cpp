#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "backends/device/expression.hpp"
#include "support/errors.hpp"
#include "support/source/lexer.hpp"
#include "support/spelling.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::backends::device {
namespace {

using Operands = std::array<double, 3>;

/// The rule that determines whether the result of an operation is real-valued or an integer.
enum class ResultType { from_operands, from_branches, integer, real };

struct Operation {
  std::string_view name;
  std::size_t arity;
  double (*apply_operation)(const Operands&);
  ResultType result_type = ResultType::from_operands;
  int precedence = 0;
};

using enum ResultType;

// An operator must precede any operator that is a prefix of it.
constexpr auto infix_operators = std::to_array<Operation>({
    {"||", 2, [](const Operands& v) -> double { return v[0] != 0 || v[1] != 0; }, integer, 1},
    {"&&", 2, [](const Operands& v) -> double { return v[0] != 0 && v[1] != 0; }, integer, 2},
    {"==", 2, [](const Operands& v) -> double { return v[0] == v[1]; }, integer, 3},
    {"!=", 2, [](const Operands& v) -> double { return v[0] != v[1]; }, integer, 3},
    {"<=", 2, [](const Operands& v) -> double { return v[0] <= v[1]; }, integer, 4},
    {">=", 2, [](const Operands& v) -> double { return v[0] >= v[1]; }, integer, 4},
    {"<", 2, [](const Operands& v) -> double { return v[0] < v[1]; }, integer, 4},
    {">", 2, [](const Operands& v) -> double { return v[0] > v[1]; }, integer, 4},
    {"+", 2, [](const Operands& v) { return v[0] + v[1]; }, from_operands, 5},
    {"-", 2, [](const Operands& v) { return v[0] - v[1]; }, from_operands, 5},
    {"*", 2, [](const Operands& v) { return v[0] * v[1]; }, from_operands, 6},
    {"/", 2, [](const Operands& v) { return v[0] / v[1]; }, from_operands, 6},
    {"%", 2, [](const Operands& v) { return std::fmod(v[0], v[1]); }, from_operands, 6},
});

constexpr auto prefix_operators = std::to_array<Operation>({
    {"-", 1, [](const Operands& v) { return -v[0]; }},
    {"!", 1, [](const Operands& v) -> double { return v[0] == 0; }, integer},
});

constexpr Operation conditional_operator{"?", 3, [](const Operands& v) { return v[0] != 0 ? v[1] : v[2]; },
                                         from_branches};

constexpr auto functions = std::to_array<Operation>({
    {"min", 2, [](const Operands& v) { return std::min(v[0], v[1]); }},
    {"max", 2, [](const Operands& v) { return std::max(v[0], v[1]); }},
    {"clamp", 3, [](const Operands& v) { return std::max(v[1], std::min(v[0], v[2])); }},
    {"ceil", 1, [](const Operands& v) { return std::ceil(v[0]); }, integer},
    {"floor", 1, [](const Operands& v) { return std::floor(v[0]); }, integer},
    {"round_up", 2, [](const Operands& v) { return std::ceil(v[0] / v[1]) * v[1]; }, integer},
    {"sqrt", 1, [](const Operands& v) { return std::sqrt(v[0]); }, real},
    {"pow", 2, [](const Operands& v) { return std::pow(v[0], v[1]); }},
    {"log2", 1, [](const Operands& v) { return std::log2(v[0]); }},
    {"abs", 1, [](const Operands& v) { return std::abs(v[0]); }},
});

}  // namespace

/// A recursive-descent parser. Each grammar rule appends its nodes and returns the index of their root.
class ExpressionParser {
 public:
  ExpressionParser(Expression& expression, const Expression::SymbolTable& symbols)
      : expression_(expression), symbols_(symbols), remaining_(expression.text_) {}

  void parse_expression() {
    const std::optional<Scalar> cast_type = parse_enum<Scalar>(consume_identifier());
    if (cast_type && consume_token("(")) {
      expression_.cast_type_ = cast_type;
      expression_.nodes_[parse_conditional()].is_real = is_floating_point(*cast_type);
      require_token(")");
    } else {
      remaining_ = expression_.text_;
      parse_conditional();
    }
    skip_whitespace();
    if (!remaining_.empty())
      expression_.throw_error(fmt::format("has unexpected trailing text '{}'", remaining_));
  }

 private:
  using Node = Expression::Node;

  std::size_t parse_conditional() {
    increase_depth();
    std::size_t root = parse_infix(1);
    if (consume_token("?")) {
      const std::size_t true_branch = parse_conditional();
      require_token(":");
      root = add_operation(conditional_operator, {root, true_branch, parse_conditional()});
    }
    --depth_;
    return root;
  }

  std::size_t parse_infix(int min_precedence) {
    std::size_t left = parse_prefix();
    for (;;) {
      skip_whitespace();
      const auto* operation = std::ranges::find_if(infix_operators, [&](const Operation& candidate) {
        return remaining_.starts_with(candidate.name);
      });
      if (operation == infix_operators.end() || operation->precedence < min_precedence) return left;
      remaining_.remove_prefix(operation->name.size());
      left = add_operation(*operation, {left, parse_infix(operation->precedence + 1)});
    }
  }

  std::size_t parse_prefix() {
    for (const Operation& operation : prefix_operators) {
      if (!consume_token(operation.name)) continue;
      increase_depth();
      const std::size_t operand = parse_prefix();
      --depth_;
      return add_operation(operation, {operand});
    }
    return parse_primary();
  }

  std::size_t parse_primary() {
    if (consume_token("(")) {
      const std::size_t root = parse_conditional();
      require_token(")");
      return root;
    }
    if (!remaining_.empty() && (remaining_[0] == '.' || is_decimal_digit(remaining_[0])))
      return parse_literal();
    const std::string name(consume_identifier());
    if (name.empty())
      expression_.throw_error(fmt::format("is missing a number or a name {}", format_position()));
    return consume_token("(") ? parse_function_call(name) : expand_name(name);
  }

  std::size_t parse_literal() {
    const std::string_view start = remaining_;
    const std::optional<double> value = consume_number<double>(remaining_);
    if (!value) expression_.throw_error(fmt::format("has an invalid number {}", format_position()));
    const std::string_view literal(start.begin(), remaining_.begin());
    return add_node({.constant = *value, .is_real = literal.find_first_of(".eE") != std::string_view::npos});
  }

  const Operation& find_function(const std::string& name) const {
    if (parse_enum<Scalar>(name)) {
      expression_.throw_error(
          fmt::format("has a nested cast; {}(...) must enclose the whole expression", name));
    }
    const auto* function = std::ranges::find(functions, name, &Operation::name);
    if (function != functions.end()) return *function;
    std::vector<std::string> candidates(functions.size());
    std::ranges::transform(functions, candidates.begin(), &Operation::name);
    expression_.throw_error(
        fmt::format("calls the unknown function '{}'{}", name, format_suggestion(name, candidates)));
  }

  std::size_t parse_function_call(const std::string& name) {
    const Operation& function = find_function(name);
    std::vector<std::size_t> arguments{parse_conditional()};
    while (consume_token(",")) arguments.push_back(parse_conditional());
    require_token(")");
    if (arguments.size() != function.arity) {
      expression_.throw_error(
          fmt::format("calls {} with {} argument(s); expected {}", name, arguments.size(), function.arity));
    }
    return add_operation(function, std::move(arguments));
  }

  std::size_t expand_name(const std::string& name) {
    if (const auto variable = parse_enum<Variable>(name)) {
      return add_node({.variable = variable, .is_real = is_real_valued(*variable)});
    }
    const Expression* definition = symbols_.find_definition ? symbols_.find_definition(name) : nullptr;
    if (definition == nullptr) {
      std::vector<std::string> candidates = symbols_.suggested_names;
      for (const VariableInfo& info : variable_table) candidates.emplace_back(info.name);
      expression_.throw_error(
          fmt::format("uses the unknown name '{}'{}", name, format_suggestion(name, candidates)));
    }
    const std::size_t index_offset = expression_.nodes_.size();
    for (Node node : definition->nodes_) {
      for (std::size_t& operand_index : node.operand_indices) operand_index += index_offset;
      add_node(std::move(node));
    }
    return expression_.nodes_.size() - 1;
  }

  std::size_t add_operation(const Operation& operation, std::vector<std::size_t> operand_indices) {
    const ResultType result_type = operation.result_type;
    const bool has_real_operand =
        std::ranges::any_of(std::span(operand_indices).subspan(result_type == from_branches ? 1 : 0),
                            [&](std::size_t index) { return expression_.nodes_[index].is_real; });
    return add_node({.apply_operation = operation.apply_operation,
                     .operand_indices = std::move(operand_indices),
                     .is_real = result_type == real || (result_type != integer && has_real_operand)});
  }

  std::size_t add_node(Node node) {
    if (expression_.nodes_.size() == max_expression_size) {
      expression_.throw_error(fmt::format("expands to more than {} operations", max_expression_size));
    }
    expression_.nodes_.push_back(std::move(node));
    return expression_.nodes_.size() - 1;
  }

  std::string_view consume_identifier() {
    skip_whitespace();
    const std::string_view name(remaining_.begin(),
                                std::ranges::find_if_not(remaining_, is_identifier_character));
    remaining_.remove_prefix(name.size());
    return name;
  }

  bool consume_token(std::string_view token) {
    skip_whitespace();
    if (!remaining_.starts_with(token)) return false;
    remaining_.remove_prefix(token.size());
    return true;
  }

  void require_token(std::string_view token) {
    if (!consume_token(token))
      expression_.throw_error(fmt::format("is missing '{}' {}", token, format_position()));
  }

  void skip_whitespace() {
    remaining_.remove_prefix(std::min(remaining_.find_first_not_of(" \t\r\n"), remaining_.size()));
  }

  void increase_depth() {
    if (++depth_ > max_expression_depth) {
      expression_.throw_error(fmt::format("is nested more than {} levels deep", max_expression_depth));
    }
  }

  std::string format_position() const {
    return remaining_.empty() ? "at the end" : fmt::format("before '{}'", remaining_);
  }

  Expression& expression_;
  const Expression::SymbolTable& symbols_;
  std::string_view remaining_;
  std::size_t depth_ = 0;
};

Expression Expression::parse_text(std::string_view text, std::string location, const SymbolTable& symbols) {
  if (text.size() > max_expression_size) {
    throw InputError(fmt::format("{}: the expression has {} characters; expected at most {}", location,
                                 text.size(), max_expression_size));
  }
  Expression expression;
  expression.text_ = text;
  expression.location_ = std::move(location);
  if (text == "?") expression.throw_error("is a placeholder from `plumbline init`; replace it with a value");
  ExpressionParser(expression, symbols).parse_expression();
  return expression;
}

}  // namespace plumbline::backends::device
