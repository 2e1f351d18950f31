#include "support/toml/reader.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "support/errors.hpp"
#include "support/spelling.hpp"
#include "support/text_decoding.hpp"
#include "support/toml/limits.hpp"
#include "support/toml/writer.hpp"

namespace plumbline {

namespace fs = std::filesystem;

struct TomlDocument {
  struct RequestedKeys {
    std::string table;  ///< The table's key; empty for the top level.
    std::set<std::string> keys;
  };

  fs::path file;
  fs::path directory;
  toml::table root;
  std::mutex mutex;  ///< Guards `requested`.
  std::map<const void*, RequestedKeys> requested;
};

namespace {

const toml::node& cast_to_node(const void* node) { return *static_cast<const toml::node*>(node); }

std::string format_table_location(const std::string& key) {
  return key.empty() ? "at the top of the file, above any [table]" : fmt::format("in [{}]", key);
}

std::string format_unknown_key_hint(TomlDocument& document, const void* table, const std::string& key) {
  const std::set<std::string>& keys = document.requested[table].keys;
  const std::vector<std::string> valid_keys(keys.begin(), keys.end());
  for (const auto& [other, requested] : document.requested) {
    if (requested.keys.contains(key)) return "; it belongs " + format_table_location(requested.table);
  }
  std::string hint = format_suggestion(key, valid_keys);
  if (!hint.empty()) return hint;
  for (const std::string& name : valid_keys) hint += (hint.empty() ? "; valid keys are " : ", ") + name;
  return hint;
}

}  // namespace

TomlValue::Type TomlValue::get_type() const {
  const toml::node& node = cast_to_node(node_);
  if (node.is_boolean()) return Type::boolean;
  if (node.is_integer()) return Type::integer;
  if (node.is_floating_point()) return Type::floating_point;
  if (node.is_string()) return Type::string;
  if (node.is_array()) return Type::array;
  return node.is_table() ? Type::table : Type::date;
}

std::string TomlValue::format_literal() const {
  if (get_type() == Type::boolean) return fmt::format("{}", as<bool>());
  if (get_type() == Type::integer) return fmt::format("{}", as<std::int64_t>());
  if (get_type() == Type::string) return as<std::string>();
  if (get_type() != Type::floating_point) throw_type_error("a string, a number, true or false");
  return format_float_literal(as<double>());
}

std::string TomlValue::get_location() const {
  return fmt::format("{}:{}", document_->file.string(),
                     std::max(cast_to_node(node_).source().begin.line, 1U));
}

void TomlValue::throw_error(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", get_location(), message));
}

void TomlValue::throw_type_error(std::string_view expected) const {
  std::string actual = get_type() == Type::array   ? "an array"
                       : get_type() == Type::table ? "a table"
                                                   : "a date";
  if (get_type() <= Type::string) actual = format_literal().substr(0, 80);
  if (get_type() == Type::string) actual = '"' + actual + '"';
  throw_error(fmt::format("{} = {}; expected {}", key_, actual, expected));
}

void TomlValue::read(bool& result) const {
  if (get_type() != Type::boolean) throw_type_error("true or false, without quotes");
  result = cast_to_node(node_).as_boolean()->get();
}

void TomlValue::read(std::int64_t& result) const {
  if (get_type() != Type::integer) throw_type_error("an integer");
  result = cast_to_node(node_).as_integer()->get();
}

void TomlValue::read(std::uint64_t& result) const {
  if (as<std::int64_t>() < 0) throw_type_error("an integer >= 0");
  result = as<std::int64_t>();
}

void TomlValue::read(double& result) const {
  if (get_type() != Type::floating_point && get_type() != Type::integer) throw_type_error("a number");
  result = get_type() == Type::floating_point ? cast_to_node(node_).as_floating_point()->get()
                                              : static_cast<double>(as<std::int64_t>());
}

void TomlValue::read(std::string& result) const {
  if (get_type() != Type::string) throw_type_error("a string in quotes");
  result = cast_to_node(node_).as_string()->get();
}

void TomlValue::read(fs::path& result) const {
  const auto text = as<std::string>();
  if (text.empty() || text.find('\0') != std::string::npos) throw_type_error("a path");
  result = (document_->directory / text).lexically_normal();
}

std::size_t TomlValue::find_name_index(std::span<const char* const> names) const {
  const std::string text = get_type() == Type::string ? as<std::string>() : "";
  std::string allowed;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (equals_keyword(text, names[index])) return index;
    allowed += fmt::format("{}\"{}\"",
                           index == 0                 ? ""
                           : index + 1 < names.size() ? ", "
                                                      : " or ",
                           names[index]);
  }
  throw_type_error(allowed);
}

std::vector<TomlValue> TomlValue::list_elements() const {
  if (get_type() != Type::array) return {*this};
  std::vector<TomlValue> result;
  result.reserve(cast_to_node(node_).as_array()->size());
  for (const toml::node& element : *cast_to_node(node_).as_array())
    result.push_back({document_, &element, key_});
  return result;
}

TomlTable TomlTable::parse(std::string_view text, const fs::path& file) {
  text = decode_text(text, file.string());
  require_toml_within_limits(text, file);
  const auto document = std::make_shared<TomlDocument>();
  document->file = file;
  std::error_code ignored;
  document->directory = fs::weakly_canonical((fs::current_path() / file).parent_path(), ignored);
  try {
    document->root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}:{}: {}", file.string(), error.source().begin.line,
                                 error.source().begin.column, error.description()));
  }
  return TomlTable(TomlValue(document, static_cast<const toml::node*>(&document->root), ""));
}

TomlTable::TomlTable(TomlValue value) : value_(std::move(value)) {
  if (value_.get_type() != TomlValue::Type::table) value_.throw_type_error("a table");
  const std::scoped_lock lock(value_.document_->mutex);
  value_.document_->requested[value_.node_].table = value_.key_;
}

std::optional<TomlValue> TomlTable::find(std::string_view key) const {
  const std::scoped_lock lock(value_.document_->mutex);
  value_.document_->requested[value_.node_].keys.emplace(key);
  const toml::node* node = cast_to_node(value_.node_).as_table()->get(key);
  return node != nullptr ? std::optional(TomlValue(value_.document_, node, std::string(key))) : std::nullopt;
}

TomlValue TomlTable::at(std::string_view key) const {
  if (std::optional<TomlValue> value = find(key)) return *std::move(value);
  const std::scoped_lock lock(value_.document_->mutex);
  const std::string missing = fmt::format("'{}' is missing {}", key, format_table_location(value_.key_));
  for (const auto& [name, node] : *cast_to_node(value_.node_).as_table()) {
    const std::string other(name.str());
    const std::string hint = format_suggestion(other, std::array{std::string(key)});
    if (hint.empty() || value_.document_->requested[value_.node_].keys.contains(other)) continue;
    TomlValue(value_.document_, &node, other)
        .throw_error(fmt::format("{}, which has '{}'{}", missing, other, hint));
  }
  throw_error(missing);
}

std::vector<std::pair<std::string, TomlValue>> TomlTable::list_entries() const {
  std::vector<std::pair<std::string, TomlValue>> result;
  for (const auto& [key, node] : *cast_to_node(value_.node_).as_table())
    result.emplace_back(key.str(), *find(key.str()));
  std::ranges::stable_sort(result, {}, [](const auto& entry) {
    const toml::source_position start = cast_to_node(entry.second.node_).source().begin;
    return std::pair(start.line, start.column);
  });
  return result;
}

void TomlTable::reject_unknown_keys() const {
  TomlDocument& document = *value_.document_;
  const std::scoped_lock lock(document.mutex);
  for (std::vector<const toml::node*> pending{&cast_to_node(value_.node_)}; !pending.empty();) {
    const toml::node* parent = pending.back();
    pending.pop_back();
    if (parent->is_array()) {
      for (const toml::node& element : *parent->as_array()) pending.push_back(&element);
    }
    if (!parent->is_table()) continue;
    for (const auto& [name, node] : *parent->as_table()) {
      const std::string key(name.str());
      pending.push_back(&node);
      if (document.requested[parent].keys.contains(key)) continue;
      TomlValue(value_.document_, &node, key)
          .throw_error(fmt::format("unknown key '{}'{}", key.substr(0, 80),
                                   format_unknown_key_hint(document, parent, key)));
    }
  }
}

}  // namespace plumbline
