#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <ranges>

namespace plumbline {

std::string sanitize_text(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  std::u32string code_points = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  std::erase_if(code_points, [](char32_t c) {
    return (c < U' ' && c != U'\n' && c != U'\t') || (c >= 0x7f && c < 0xa0) || c == 0xfffe || c == 0xffff;
  });
  return utf_to_utf<char>(code_points);
}

std::string join_strings(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

std::vector<std::string> split_text(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines = split_text(text, '\n');
  if (text.ends_with('\n')) lines.pop_back();
  return lines;
}

std::string get_first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view whitespace = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
  return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

std::string to_lower_case(std::string_view text) {
  std::string result(text);
  for (char& character : result)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return result;
}

std::string indent_lines(std::string_view text, std::string_view prefix) {
  std::string result;
  for (const std::string& line : split_lines(text)) result.append(prefix).append(line).append("\n");
  return result;
}

std::string quote_shell_argument(std::string_view argument) {
  const auto is_safe_character = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./+").contains(c);
  };
  if (!argument.empty() && std::ranges::all_of(argument, is_safe_character)) return std::string(argument);
  return fmt::format("'{}'", join_strings(split_text(argument, '\''), R"('\'')"));
}

std::string format_duration(double seconds) {
  constexpr double min_rounding_to_one = 0.9995;
  double value = seconds;
  for (const char* unit : {"s", "ms", "us"}) {
    if (value >= 100) return fmt::format("{:.0f} {}", value, unit);
    if (value >= min_rounding_to_one) return fmt::format("{:.3g} {}", value, unit);
    value *= 1000;
  }
  return fmt::format("{:.3g} ns", value);
}

}  // namespace plumbline
