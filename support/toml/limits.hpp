#pragma once

#include <filesystem>
#include <string_view>

namespace plumbline {

/// Throws InputError if parsing `text` would take excessive stack, time or memory. toml++ itself limits only
/// the nesting of values.
void require_toml_within_limits(std::string_view text, const std::filesystem::path& file);

}  // namespace plumbline
