#include "support/toml/writer.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <sstream>

#include "support/text.hpp"

namespace plumbline {

std::string format_toml_string(std::string_view text) {
  const toml::value<std::string> value(sanitize_text(text));
  std::ostringstream stream;
  stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string format_float_literal(double value) {
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace plumbline
