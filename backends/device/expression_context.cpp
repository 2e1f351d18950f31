#include "backends/device/expression_context.hpp"

#include <fmt/core.h>

#include "backends/manifest/backend_kind.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::device {
namespace {

/// Each use of a name copies its expression, so without this limit a short manifest could exhaust the memory.
constexpr std::size_t max_total_node_count = std::size_t{1} << 20U;

void validate_scope(const Expression& expression, ExpressionScope scope) {
  using enum VariableCategory;
  if (scope != ExpressionScope::launch && expression.uses_category(launch_counter)) {
    expression.throw_error(
        "uses k or step, which are defined only in the launch size and arguments of a pass");
  }
  const bool uses_output = expression.uses_category(force_output);
  if (scope != ExpressionScope::field &&
      (uses_output || expression.uses_category(body_index) || expression.uses_category(body_state))) {
    expression.throw_error("uses a per-body variable, which is defined only in the fields of a buffer");
  }
  if (uses_output && !expression.get_sole_variable()) {
    expression.throw_error(
        "applies arithmetic to an output; declare the output's convention with the contract keys sign, "
        "returns "
        "and potential_sign instead");
  }
}

/// The expression text of a macro whose value is a numeric literal or a single expression in braces.
std::optional<std::string> extract_macro_expression(const std::string& value) {
  if (value.starts_with('{') && value.find('}') == value.size() - 1) return value.substr(1, value.size() - 2);
  std::string number = value.substr(0, value.find_last_not_of("fFuUlL") + 1);
  if (number.empty() || number.find_first_not_of("0123456789.eE+-") != std::string::npos) return std::nullopt;
  return number;
}

}  // namespace

std::pair<std::string, std::string> split_define(const std::string& define) {
  const std::size_t equals_index = define.find('=');
  return {define.substr(0, equals_index),
          equals_index == std::string::npos ? "1" : define.substr(equals_index + 1)};
}

ExpressionContext::ExpressionContext(const Manifest& manifest)
    : real_type_(get_scalar_type(manifest.contract.precision)),
      f64_literal_suffix_(get_language(manifest.kind).f64_literal_suffix) {
  for (const std::string& define : manifest.sources.defines) {
    const auto [name, value] = split_define(define);
    if (const auto text = extract_macro_expression(value)) {
      definitions_[name] = {*text, manifest.table.at("defines").get_location()};
    }
  }
  std::vector<std::pair<std::string, TomlValue>> let_entries;
  if (const auto table = manifest.table.get_optional<TomlTable>("let")) let_entries = table->list_entries();
  for (const auto& [name, value] : let_entries) {
    if (parse_enum<Variable>(name)) {
      value.throw_error(fmt::format("'{}' is a built-in name and cannot be redefined in [let]", name));
    }
    definitions_[name] = {value.format_literal(), value.get_location()};
  }
  for (const auto& [name, definition] : definitions_) add_suggested_name(name);
  symbols_.find_definition = [this](const std::string& name) { return resolve_name(name); };
  // Report errors in unused definitions too.
  for (const auto& [name, value] : let_entries) resolve_name(name);
}

Expression ExpressionContext::parse_with_symbols(std::string_view text, const std::string& location) {
  Expression expression = Expression::parse_text(text, location, symbols_);
  total_node_count_ += expression.get_node_count();
  if (total_node_count_ > max_total_node_count) {
    expression.throw_error(
        fmt::format("expands the manifest's expressions to more than {} operations", max_total_node_count));
  }
  return expression;
}

const Expression* ExpressionContext::resolve_name(const std::string& name) {
  const auto entry = definitions_.find(name);
  if (entry == definitions_.end()) return nullptr;
  Definition& definition = entry->second;
  if (definition.expression) return &*definition.expression;
  if (definition.is_being_parsed) {
    throw InputError(fmt::format("{}: the definition of '{}' is cyclic", definition.location, name));
  }
  if (++definition_depth_ > max_expression_depth) {
    throw InputError(fmt::format("{}: the definition of '{}' is nested more than {} levels deep",
                                 definition.location, name, max_expression_depth));
  }
  definition.is_being_parsed = true;
  definition.expression = parse_with_symbols(definition.text, definition.location);
  definition.is_being_parsed = false;
  --definition_depth_;
  return &*definition.expression;
}

Expression ExpressionContext::parse_expression(std::string_view text, const std::string& location,
                                               ExpressionScope scope) {
  Expression expression = parse_with_symbols(text, location);
  validate_scope(expression, scope);
  return expression;
}

Expression ExpressionContext::parse_optional_key(const TomlTable& table, std::string_view key,
                                                 std::string_view default_text, ExpressionScope scope) {
  const std::optional<TomlValue> value = table.find(key);
  return value ? parse_expression(*value, scope)
               : parse_expression(default_text, table.get_location(), scope);
}

TextTemplate ExpressionContext::parse_template(std::string_view text, const std::string& location) {
  TextTemplate text_template{
      .fragments = {""}, .real_type = real_type_, .f64_literal_suffix = f64_literal_suffix_};
  for (std::string_view remaining = text; !remaining.empty();) {
    const bool is_escaped_brace = remaining.starts_with("{{") || remaining.starts_with("}}");
    if (is_escaped_brace || remaining[0] != '{') {
      text_template.fragments.back() += remaining[0];
      remaining.remove_prefix(is_escaped_brace ? 2 : 1);
      continue;
    }
    const std::size_t closing_index = remaining.find('}');
    if (closing_index == std::string_view::npos) {
      throw InputError(
          fmt::format("{}: '{}' is missing a '}}'; write '{{{{' for a literal brace", location, text));
    }
    text_template.expressions.push_back(
        parse_expression(remaining.substr(1, closing_index - 1), location, ExpressionScope::call));
    text_template.fragments.emplace_back();
    remaining.remove_prefix(closing_index + 1);
  }
  return text_template;
}

}  // namespace plumbline::backends::device
