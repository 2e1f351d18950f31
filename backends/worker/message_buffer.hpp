#pragma once

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace plumbline::backends {

/// A message that is formatted without allocating, for use in a signal handler. It is truncated to
/// `capacity`.
class MessageBuffer {
 public:
  static constexpr std::size_t capacity = 400;

  template <class... Arguments>
  explicit MessageBuffer(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    char* begin = characters_.data();
    length_ = fmt::format_to_n(begin, capacity, format, std::forward<Arguments>(arguments)...).out - begin;
  }

  std::string_view get_text() const { return {characters_.data(), length_}; }

 private:
  std::array<char, capacity> characters_{};
  std::size_t length_ = 0;
};

}  // namespace plumbline::backends
