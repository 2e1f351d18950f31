#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/enum_names.hpp"

// Typed access to TOML files. Every error is an InputError that gives the file, the line and the rule.
namespace plumbline {

class TomlTable;
struct TomlDocument;

/// A value in a TOML document. It shares ownership of the document.
class TomlValue {
 public:
  enum class Type { boolean, integer, floating_point, string, array, table, date };

  Type get_type() const;

  /// T is bool, std::int64_t, std::uint64_t, double (integers are accepted), std::string,
  /// std::filesystem::path (resolved against the file's directory), a NamedEnum (case-insensitive),
  /// TomlTable, TomlValue, or a std::vector of one of these (a scalar is accepted as one element).
  template <class T>
  T as() const;

  /// A string's content, or a number or boolean as a C literal.
  std::string format_literal() const;

  /// "FILE:LINE", for error messages.
  std::string get_location() const;

  /// Throws InputError("FILE:LINE: message").
  [[noreturn]] void throw_error(std::string_view message) const;

 private:
  friend class TomlTable;
  TomlValue(std::shared_ptr<TomlDocument> document, const void* node, std::string key)
      : document_(std::move(document)), node_(node), key_(std::move(key)) {}

  void read(bool& result) const;
  void read(std::int64_t& result) const;
  void read(std::uint64_t& result) const;
  void read(double& result) const;
  void read(std::string& result) const;
  void read(std::filesystem::path& result) const;
  std::size_t find_name_index(std::span<const char* const> names) const;
  std::vector<TomlValue> list_elements() const;
  [[noreturn]] void throw_type_error(std::string_view expected) const;

  std::shared_ptr<TomlDocument> document_;
  /// Points to a toml::node. The type is erased because the toml++ header is slow to compile.
  const void* node_;
  std::string key_;
};

/// A TOML table. It records every key that is looked up, so reject_unknown_keys needs no list of valid keys.
class TomlTable {
 public:
  /// `file` is used in error messages and to resolve relative paths.
  static TomlTable parse(std::string_view text, const std::filesystem::path& file);

  explicit TomlTable(TomlValue value);

  std::optional<TomlValue> find(std::string_view key) const;

  /// Throws InputError if the key is missing.
  TomlValue at(std::string_view key) const;

  template <class T>
  T get(std::string_view key) const {
    return at(key).as<T>();
  }

  template <class T>
  std::optional<T> get_optional(std::string_view key) const {
    const std::optional<TomlValue> value = find(key);
    return value ? std::optional<T>(value->as<T>()) : std::nullopt;
  }

  template <class T>
  T get_or(std::string_view key, T fallback = {}) const {
    return get_optional<T>(key).value_or(std::move(fallback));
  }

  /// All entries in file order, for tables with user-defined keys. Marks every key as valid.
  std::vector<std::pair<std::string, TomlValue>> list_entries() const;

  /// Throws InputError for the first key, in this table or a nested one, that was never looked up, and
  /// suggests the closest valid key. Call it after all keys have been read.
  void reject_unknown_keys() const;

  std::string get_location() const { return value_.get_location(); }
  [[noreturn]] void throw_error(std::string_view message) const { value_.throw_error(message); }

 private:
  TomlValue value_;
};

template <class T>
T TomlValue::as() const {
  if constexpr (std::is_same_v<T, TomlValue>) {
    return *this;
  } else if constexpr (std::is_same_v<T, TomlTable>) {
    return TomlTable(*this);
  } else if constexpr (NamedEnum<T>) {
    return static_cast<T>(find_name_index(list_enum_names(T{})));
  } else if constexpr (requires(T result) { read(result); }) {
    T result{};
    read(result);
    return result;
  } else {
    T result;
    for (const TomlValue& element : list_elements()) result.push_back(element.as<typename T::value_type>());
    return result;
  }
}

}  // namespace plumbline
