#include "backends/glsl/shared_accesses.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>

#include "backends/glsl/instrumentation.hpp"
#include "support/source/declarators.hpp"

namespace plumbline::backends::glsl {
namespace {

/// Includes compound assignment, increment and decrement.
bool is_modifying_operator(std::string_view token) {
  return (token.ends_with('=') && !is_any_of(token, {"==", "!=", "<=", ">="})) ||
         is_any_of(token, {"++", "--"});
}

class AccessInstrumenter {
 public:
  AccessInstrumenter(const TokenSequence& tokens, SourceEditor& editor) : tokens_(tokens), editor_(editor) {}

  std::vector<AccessSite> instrument_accesses() {
    for (std::size_t index = 1; index < tokens_.size(); ++index) {
      // `shared` is also a layout qualifier.
      if (tokens_[index] == "shared" && !is_any_of(tokens_[index - 1], {"(", ","}))
        parse_declaration(index + 1);
    }
    const std::set<std::size_t> shadowed_indices = find_shadowed_references();
    for (std::size_t index = 1; index < tokens_.size() && sites_.size() < AccessEvent::exit_site_index;
         ++index) {
      if (is_shared_reference(index) && !shadowed_indices.contains(index)) instrument_access(index);
    }
    // A non-array variable becomes an array of length 1, so that each access has a subscript to instrument.
    for (const std::size_t index : declaration_indices_) {
      if (!is_array_by_name_.at(tokens_[index])) editor_.insert_after(tokens_[index], "[1]");
    }
    return std::move(sites_);
  }

 private:
  void parse_declaration(std::size_t begin) {
    const TokenRange declaration{begin, tokens_.find_in_scope(begin, {";", "{", "#"})};
    if (tokens_.contains_token(declaration, "struct")) return;
    bool has_array_type = false;
    for (const auto& [range, name_index] : parse_declarators(tokens_, declaration)) {
      if (name_index == begin || name_index >= range.end) continue;
      has_array_type |= tokens_[name_index - 1] == "]";
      is_array_by_name_[tokens_[name_index]] = has_array_type || tokens_[name_index + 1] == "[";
      declaration_indices_.insert(name_index);
    }
  }

  bool is_shared_reference(std::size_t index) const {
    return is_array_by_name_.contains(tokens_[index]) && tokens_[index - 1] != "." &&
           !declaration_indices_.contains(index);
  }

  /// Whether the name at `index` declares a local variable, a parameter or a member.
  bool is_redeclaration(std::size_t index) const {
    const bool starts_macro_body = tokens_[index - 2] == "define";
    const bool follows_directive =
        tokens_.get_token(index - 1).in_directive && !tokens_.get_token(index).in_directive;
    return is_identifier(tokens_[index - 1]) && !is_any_of(tokens_[index - 1], {"return", "else", "do"}) &&
           !starts_macro_body && !follows_directive;
  }

  /// A redeclaration is assumed to shadow the shared variable until the end of the enclosing function or
  /// struct.
  std::set<std::size_t> find_shadowed_references() const {
    std::set<std::size_t> shadowed_indices;
    std::set<std::string_view> shadowed_names;
    std::ptrdiff_t brace_depth = 0;
    for (std::size_t index = 1; index < tokens_.size(); ++index) {
      const std::string_view token = tokens_[index];
      if (is_shared_reference(index)) {
        if (is_redeclaration(index)) shadowed_names.insert(token);
        if (shadowed_names.contains(token)) shadowed_indices.insert(index);
      }
      if (token == "{") ++brace_depth;
      if (token == "}") --brace_depth;
      if (brace_depth <= 0 && is_any_of(token, {"}", ";"})) shadowed_names.clear();
    }
    return shadowed_indices;
  }

  /// Whether the expression is nonempty and can be evaluated twice.
  bool is_pure_expression(TokenRange range) const {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const std::string_view token = tokens_[index];
      if (is_modifying_operator(token) || token == "#" || token.starts_with("atomic")) return false;
    }
    return range.begin < range.end;
  }

  AccessKind classify_access(TokenRange expression) const {
    const std::string_view previous_token = tokens_[expression.begin - 1];
    const std::string_view next_token = tokens_[expression.end];
    const std::string_view function_name = previous_token == "(" ? tokens_[expression.begin - 2] : "";
    if (function_name == "atomicCompSwap") return AccessKind::compare_and_swap;
    if (function_name.starts_with("atomic")) return AccessKind::atomic;
    if (next_token == "=") return AccessKind::write;
    const bool is_modified = is_modifying_operator(next_token) || is_any_of(previous_token, {"++", "--"});
    return is_modified ? AccessKind::read_modify_write : AccessKind::read;
  }

  void instrument_access(std::size_t name_index) {
    const std::string_view name = tokens_[name_index];
    const bool is_array = is_array_by_name_.at(name);
    if (is_array && tokens_[name_index + 1] != "[") return;
    AccessSite site{.variable = std::string(name), .line = tokens_.get_token(name_index).line};
    std::vector<TokenRange> subscripts;
    if (!is_array) {
      subscripts.emplace_back();
      site.selectors.emplace_back();
    }
    std::size_t index = name_index + 1;
    while (tokens_[index] == "[" || (tokens_[index] == "." && tokens_[index + 2] != "(")) {
      const bool is_subscript = tokens_[index] == "[";
      const std::size_t last_index = is_subscript ? tokens_.find_closing_bracket(index) : index + 1;
      if (last_index >= tokens_.size()) return;
      if (is_subscript) subscripts.push_back({index + 1, last_index});
      site.selectors.emplace_back(is_subscript ? "" : tokens_[last_index]);
      index = last_index + 1;
    }
    // The first subscript is wrapped in the logging call. The second is copied into it, so it is evaluated
    // twice.
    if (subscripts.size() > 2 || (subscripts.size() == 2 && !is_pure_expression(subscripts[1]))) {
      if (!is_array) editor_.insert_after(name, "[0]");
      return;
    }
    insert_logging_call(name, subscripts);
    site.kind = classify_access({name_index, index});
    sites_.push_back(std::move(site));
  }

  void insert_logging_call(std::string_view name, const std::vector<TokenRange>& subscripts) {
    const std::string second_index = subscripts.size() == 2 ? tokens_.join_tokens(subscripts[1]) : "0";
    const std::string prefix = fmt::format("plumbline_log_access({}, int(", sites_.size());
    const std::string suffix = fmt::format("), {}.length(), int({}))", name, second_index);
    if (is_array_by_name_.at(name)) {
      editor_.insert_after(tokens_[subscripts[0].begin - 1], prefix);
      editor_.insert_before(tokens_[subscripts[0].end], suffix);
    } else {
      editor_.insert_after(name, fmt::format("[{}0{}]", prefix, suffix));
    }
  }

  const TokenSequence& tokens_;
  SourceEditor& editor_;
  std::map<std::string_view, bool> is_array_by_name_;  ///< One entry per shared variable.
  std::set<std::size_t> declaration_indices_;          ///< The name tokens in their declarations.
  std::vector<AccessSite> sites_;
};

}  // namespace

std::vector<AccessSite> instrument_shared_accesses(const TokenSequence& tokens, SourceEditor& editor) {
  return AccessInstrumenter(tokens, editor).instrument_accesses();
}

}  // namespace plumbline::backends::glsl
