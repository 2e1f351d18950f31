#include "backends/cuda/compiler_output.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace plumbline::backends::cuda {
namespace {

/// The text after `prefix`, up to the next `suffix` or the end. Returns nothing if `prefix` does not occur.
std::optional<std::string> find_between(std::string_view text, std::string_view prefix,
                                        std::string_view suffix) {
  const std::size_t offset = text.find(prefix);
  if (offset == std::string_view::npos) return std::nullopt;
  text.remove_prefix(offset + prefix.size());
  return std::string(text.substr(0, text.find(suffix)));
}

std::string remove_type_keywords(std::string_view type) {
  for (const std::string_view keyword : {"const ", "struct ", "class "}) {
    if (type.starts_with(keyword)) type.remove_prefix(keyword.size());
  }
  return std::string(type);
}

}  // namespace

bool contains_any(std::string_view text, std::initializer_list<std::string_view> substrings) {
  return std::ranges::any_of(substrings,
                             [=](std::string_view substring) { return text.contains(substring); });
}

std::string find_first_error(std::string_view output) {
  for (const std::string& line : split_lines(output)) {
    if (contains_any(line, {"error: ", "Error: ", "undefined reference", "cannot find -l"})) return line;
  }
  return std::string(output);
}

std::optional<MissingName> parse_missing_name(std::string_view error_line) {
  if (const auto library = find_between(error_line, "cannot find -l", ":")) {
    return MissingName{.kind = MissingName::Kind::library, .name = *library};
  }
  const auto message = find_between(error_line, "error: ", "; did you mean");
  if (!message) return std::nullopt;
  if (const std::size_t end = message->find(": No such file"); end != std::string::npos) {
    return MissingName{.kind = MissingName::Kind::header, .name = message->substr(0, end)};
  }
  // The quoted names have odd indices.
  const std::vector<std::string> parts = split_text(*message, '\'');
  if (parts.size() < 2) return std::nullopt;
  if (parts.size() >= 4) {
    if (const auto member = find_between(*message, "has no member named '", "'")) {
      const std::string type = find_between(*message, "{aka '", "'").value_or(parts[1]);
      return MissingName{.name = *member, .scope = remove_type_keywords(type)};
    }
    if (contains_any(parts[2], {"is not a member of", "in namespace", "has not been declared in"})) {
      return MissingName{.name = parts[1], .scope = parts[3]};
    }
  }
  if (!contains_any(*message, {"not declared", "not been declared", "does not name a", "no arguments to"})) {
    return std::nullopt;
  }
  const std::size_t separator = parts[1].rfind("::");
  if (separator == std::string::npos) return MissingName{.name = parts[1]};
  return MissingName{.name = parts[1].substr(separator + 2), .scope = parts[1].substr(0, separator)};
}

std::string summarize_nvcc_error(std::string_view output) {
  constexpr std::string_view directive = "#error -- ";
  std::string line = get_first_line(find_first_error(output));
  if (line.contains(directive)) line.erase(0, line.find(directive) + directive.size());
  return line.substr(0, line.find(" The nvcc flag"));
}

}  // namespace plumbline::backends::cuda
