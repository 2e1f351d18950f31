#pragma once

#include <regex.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace plumbline {

struct RegexMatch {
  std::size_t begin = 0;  ///< The match covers the byte offsets [begin, end) of the text.
  std::size_t end = 0;
  /// The text of capture group 1, as a view into the searched text; empty if the group did not participate.
  std::string_view first_group;
};

/// A POSIX extended regular expression, with glibc's `\w` and `\b`. It is used instead of std::regex, which
/// adds several seconds to the compilation of each file that uses it.
class Regex {
 public:
  /// Throws std::invalid_argument if `pattern` is invalid.
  explicit Regex(const std::string& pattern);
  ~Regex() { regfree(&compiled_pattern_); }
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;

  /// The leftmost longest match that begins at or after the offset `start`.
  std::optional<RegexMatch> find_match(const std::string& text, std::size_t start = 0) const;

  bool has_match(const std::string& text) const { return find_match(text).has_value(); }

 private:
  regex_t compiled_pattern_{};
};

}  // namespace plumbline
