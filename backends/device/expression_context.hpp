#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "backends/device/expression.hpp"
#include "backends/device/text_template.hpp"
#include "backends/manifest/manifest.hpp"

namespace plumbline::backends::device {

/// Where an expression appears. It determines which variables the expression may use.
enum class ExpressionScope {
  call,    ///< Evaluated once per call.
  launch,  ///< Evaluated for each launch; may also use `k` and `step`.
  field,   ///< A field of a buffer; may also use the variables of one body.
};

/// Parses the expressions of one manifest, and resolves the names from its [let] and [defines] tables. All
/// parsing functions throw InputError.
class ExpressionContext {
 public:
  explicit ExpressionContext(const Manifest& manifest);
  ExpressionContext(const ExpressionContext&) = delete;
  ExpressionContext& operator=(const ExpressionContext&) = delete;

  Expression parse_expression(std::string_view text, const std::string& location, ExpressionScope scope);
  Expression parse_expression(const TomlValue& value, ExpressionScope scope) {
    return parse_expression(value.format_literal(), value.get_location(), scope);
  }

  /// Parses table[key], or `default_text` if the key is missing.
  Expression parse_optional_key(const TomlTable& table, std::string_view key, std::string_view default_text,
                                ExpressionScope scope);

  /// Text in braces is an expression. `{{` and `}}` are literal braces.
  TextTemplate parse_template(std::string_view text, const std::string& location);

  /// Offers `name` as a correction for misspelled names, without defining it.
  void add_suggested_name(const std::string& name) { symbols_.suggested_names.push_back(name); }

  /// The scalar type of the contract's precision.
  Scalar get_real_type() const { return real_type_; }

 private:
  struct Definition {
    std::string text;
    std::string location;
    std::optional<Expression> expression;
    bool is_being_parsed = false;  ///< Detects cyclic definitions.
  };

  Expression parse_with_symbols(std::string_view text, const std::string& location);
  const Expression* resolve_name(const std::string& name);

  std::map<std::string, Definition> definitions_;
  Expression::SymbolTable symbols_;
  std::size_t definition_depth_ = 0;
  std::size_t total_node_count_ = 0;
  Scalar real_type_;
  std::string_view f64_literal_suffix_;
};

/// Splits "NAME=VALUE". A name without a value has the value 1, as with a compiler's -D option.
std::pair<std::string, std::string> split_define(const std::string& define);

}  // namespace plumbline::backends::device
