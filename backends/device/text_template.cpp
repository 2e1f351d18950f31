#include "backends/device/text_template.hpp"

#include <fmt/core.h>

#include <cmath>

namespace plumbline::backends::device {
namespace {

std::string format_literal(const Expression& expression, double value, const TextTemplate& text_template) {
  if (!std::isfinite(value)) expression.throw_error(fmt::format("is {}; expected a finite value", value));
  const bool is_uncast_fraction = !expression.get_cast_type() && value != std::floor(value);
  const Scalar type =
      is_uncast_fraction ? text_template.real_type : expression.infer_type(text_template.real_type);
  if (type == Scalar::f32) return fmt::format("{:.8e}f", static_cast<double>(static_cast<float>(value)));
  if (type == Scalar::f64) return fmt::format("{:.16e}{}", value, text_template.f64_literal_suffix);
  const Scalar range_type = expression.get_cast_type().value_or(Scalar::i64);
  if (!is_storable(value, range_type)) {
    expression.throw_error(fmt::format("is {}; expected an integer in the range of {}", value, range_type));
  }
  const bool is_unsigned = !is_storable(-1, type);
  return fmt::format("{:.0f}{}", value, is_unsigned ? "u" : "");
}

}  // namespace

std::string TextTemplate::render_text(const VariableValues& values) const {
  std::string text = fragments.front();
  for (std::size_t index = 0; index < expressions.size(); ++index) {
    const Expression& expression = expressions[index];
    text += format_literal(expression, expression.compute_value(values), *this) + fragments[index + 1];
  }
  return text;
}

}  // namespace plumbline::backends::device
