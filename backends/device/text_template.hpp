#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/device/expression.hpp"

namespace plumbline::backends::device {

/// Source text with embedded expressions, such as the value of a macro.
struct TextTemplate {
  /// Replaces each expression with a literal that the kernel's compiler parses to exactly the same value.
  /// Throws InputError if there is no such literal.
  std::string render_text(const VariableValues& values) const;

  std::vector<std::string> fragments;  ///< The text before, between and after the expressions.
  std::vector<Expression> expressions;
  Scalar real_type = Scalar::f64;  ///< The type of real values that have no cast.
  std::string_view f64_literal_suffix;
};

}  // namespace plumbline::backends::device
