#include "backends/device/vector_type.hpp"

#include <algorithm>
#include <array>

#include "support/text_decoding.hpp"

namespace plumbline::backends::device {
namespace {

constexpr std::size_t max_alias_depth = 8;
constexpr std::size_t max_component_count = 16;

struct BaseType {
  std::string_view name;
  Scalar scalar;
};

std::optional<VectorType> parse_builtin_type(std::string_view name) {
  using enum Scalar;
  static constexpr auto base_types = std::to_array<BaseType>({
      {"float", f32},    {"double", f64},    {"char", i8},      {"uchar", u8},    {"short", i16},
      {"ushort", u16},   {"int", i32},       {"uint", u32},     {"long", i64},    {"ulong", u64},
      {"unsigned", u32}, {"size_t", u64},    {"vec", f32},      {"dvec", f64},    {"ivec", i32},
      {"uvec", u32},     {"int32_t", i32},   {"uint32_t", u32}, {"int64_t", i64}, {"uint64_t", u64},
      {"longlong", i64}, {"ulonglong", u64},
  });
  const std::size_t suffix_index = name.find_last_not_of("0123456789") + 1;
  const auto* base_type = std::ranges::find(base_types, name.substr(0, suffix_index), &BaseType::name);
  if (base_type == base_types.end()) return std::nullopt;
  const std::size_t component_count = parse_number<std::size_t>(name.substr(suffix_index)).value_or(1);
  if (component_count < 1 || component_count > max_component_count) return std::nullopt;
  return VectorType{base_type->scalar, component_count};
}

}  // namespace

TypeResolver::TypeResolver(const TokenSequence& tokens) {
  for (std::size_t index = 1; index + 2 < tokens.size(); ++index) {
    const auto add_alias = [&](std::string_view definition) {
      const auto [entry, is_new] = aliases_.emplace(tokens[index], definition);
      if (!is_new) entry->second = {};
    };
    if (tokens[index - 1] == "define") add_alias(tokens[index + 1]);
    if (tokens[index - 1] == "using" && tokens[index + 1] == "=") add_alias(tokens[index + 2]);
    if (tokens[index + 1] == ";" && (tokens[index - 2] == "typedef" || tokens[index - 3] == "typedef")) {
      add_alias(tokens[index - 1]);
    }
  }
}

std::optional<VectorType> TypeResolver::resolve_type(std::string_view name) const {
  for (std::size_t depth = 0; depth < max_alias_depth; ++depth) {
    if (const auto type = parse_builtin_type(name)) return type;
    const auto alias = aliases_.find(name);
    if (alias == aliases_.end()) break;
    name = alias->second;
  }
  return std::nullopt;
}

}  // namespace plumbline::backends::device
