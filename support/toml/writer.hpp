#pragma once

#include <string>
#include <string_view>

namespace plumbline {

/// Returns sanitize_text(text) as a quoted, single-line TOML basic string.
std::string format_toml_string(std::string_view text);

/// The shortest literal that TOML and C parse as a floating-point number with the same bits.
std::string format_float_literal(double value);

}  // namespace plumbline
