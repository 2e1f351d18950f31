#pragma once

#include <cstdint>
#include <string_view>

#include "support/toml/reader.hpp"

namespace plumbline {

/// Throws InputError unless the file has format = `format_name` and a version from 1 to `max_version`.
void require_format(const TomlTable& file, std::string_view format_name, std::uint64_t max_version);

}  // namespace plumbline
