#include "backends/device/expression.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace plumbline::backends::device {

double Expression::evaluate_node(const Node& node, const VariableValues& values) const {
  if (node.apply_operation == nullptr) return node.variable ? values[*node.variable] : node.constant;
  std::array<double, 3> operands{};
  for (std::size_t index = 0; index < node.operand_indices.size(); ++index) {
    operands[index] = evaluate_node(nodes_[node.operand_indices[index]], values);
  }
  return node.apply_operation(operands);
}

std::size_t Expression::compute_count(const VariableValues& values) const {
  const double value = compute_value(values);
  // Above 2^53, a double cannot represent every integer.
  if (!is_storable(value, Scalar::u64) || value > 0x1p53) {
    throw_error(fmt::format(
        "is {} at n = {}; expected an integer from 0 to 2^53 (use ceil or floor, or declare n_multiple)",
        value, values[Variable::body_count]));
  }
  return static_cast<std::size_t>(value);
}

void Expression::store_value(const VariableValues& values, Scalar type, std::byte* address) const {
  const double value = compute_value(values);
  if (!is_storable(value, type)) {
    throw_error(fmt::format("is {} at n = {}; expected an integer in the range of {}", value,
                            values[Variable::body_count], type));
  }
  store_scalar(value, type, address);
}

bool Expression::uses_variable(Variable variable) const {
  return std::ranges::contains(nodes_, std::optional(variable), &Node::variable);
}

bool Expression::uses_category(VariableCategory category) const {
  return std::ranges::any_of(nodes_, [category](const Node& node) {
    return node.variable && get_category(*node.variable) == category;
  });
}

void Expression::throw_error(std::string_view predicate) const {
  constexpr std::size_t max_quoted_length = 120;
  throw InputError(fmt::format("{}: '{}{}' {}", location_, text_.substr(0, max_quoted_length),
                               text_.size() > max_quoted_length ? "..." : "", predicate));
}

}  // namespace plumbline::backends::device
