#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

// Conversion between enumerators and their names in files and on the command line. An enumeration opts in
// with a function `list_enum_names(Enum)` in its namespace that returns the names in enumerator order.
namespace plumbline {

template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { list_enum_names(value); };

template <NamedEnum Enum>
constexpr std::string_view get_enum_name(Enum value) {
  return list_enum_names(value)[std::to_underlying(value)];
}

template <NamedEnum Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  const auto names = list_enum_names(Enum{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace plumbline

template <plumbline::NamedEnum Enum>
struct fmt::formatter<Enum> : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(Enum value, Context& context) const {
    return formatter<string_view>::format(plumbline::get_enum_name(value), context);
  }
};
