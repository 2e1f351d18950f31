#include "support/source/regex.hpp"

#include <array>
#include <stdexcept>

namespace plumbline {

Regex::Regex(const std::string& pattern) {
  if (regcomp(&compiled_pattern_, pattern.c_str(), REG_EXTENDED) != 0) {
    throw std::invalid_argument("pattern = '" + pattern + "'; expected a POSIX extended regular expression");
  }
}

std::optional<RegexMatch> Regex::find_match(const std::string& text, std::size_t start) const {
  // With REG_STARTEND, the first element gives the range to search.
  std::array<regmatch_t, 2> groups{{{static_cast<regoff_t>(start), static_cast<regoff_t>(text.size())}}};
  if (regexec(&compiled_pattern_, text.c_str(), groups.size(), groups.data(), REG_STARTEND) != 0) {
    return std::nullopt;
  }
  RegexMatch match{.begin = static_cast<std::size_t>(groups[0].rm_so),
                   .end = static_cast<std::size_t>(groups[0].rm_eo)};
  if (groups[1].rm_so >= 0)
    match.first_group = {text.data() + groups[1].rm_so, text.data() + groups[1].rm_eo};
  return match;
}

}  // namespace plumbline
