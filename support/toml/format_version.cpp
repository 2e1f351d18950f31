#include "support/toml/format_version.hpp"

#include <fmt/core.h>

namespace plumbline {

void require_format(const TomlTable& file, std::string_view format_name, std::uint64_t max_version) {
  if (file.get_or<std::string>("format") != format_name) {
    file.throw_error(fmt::format("expected a file that starts with format = \"{}\"", format_name));
  }
  const TomlValue version = file.at("version");
  if (const auto number = version.as<std::uint64_t>(); number < 1 || number > max_version) {
    version.throw_error(fmt::format("version = {}; this release reads versions 1 to {} of {}", number,
                                    max_version, format_name));
  }
}

}  // namespace plumbline
