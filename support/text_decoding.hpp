#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace plumbline {

/// The UTF-8 text in `bytes`, without a byte order mark. Throws InputError, which names the input as
/// `input_name`, for UTF-16.
std::string_view decode_text(std::string_view bytes, std::string_view input_name);

/// Parses the number at the start of `text` and removes it from `text`. `format` is the base of an integer or
/// a std::chars_format. Returns nothing, leaving `text` unchanged, if there is no number or it is out of
/// range.
template <class Number, class... Format>
std::optional<Number> consume_number(std::string_view& text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

/// Like consume_number, but all of `text` must be the number.
template <class Number, class... Format>
std::optional<Number> parse_number(std::string_view text, Format... format) {
  const std::optional<Number> number = consume_number<Number>(text, format...);
  return text.empty() ? number : std::nullopt;
}

}  // namespace plumbline
