#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <string>

#include "snapshots/snapshot.hpp"
#include "support/errors.hpp"

namespace plumbline::test {

/// Every value is exactly representable as a float.
inline const Bodies three_moving_bodies{
    {{1, 2, 3}, {4, 5, 6}, 0.5}, {{-1, -2, -3}, {-4, -5, -6}, 0.25}, {{7, 8, 9}, {0, 1, 0}, 2}};

/// Converts each of `values` to `Value` and concatenates their bytes.
template <class Value>
std::string encode_values(std::initializer_list<double> values,
                          std::endian byte_order = std::endian::little) {
  std::string bytes;
  for (const double value : values) {
    auto value_bytes = std::bit_cast<std::array<char, sizeof(Value)>>(static_cast<Value>(value));
    if (byte_order != std::endian::native) std::ranges::reverse(value_bytes);
    bytes.append_range(value_bytes);
  }
  return bytes;
}

inline void expect_parse_error(const std::string& bytes, const std::string& expected_message,
                               const SnapshotOptions& options = {}) {
  EXPECT_THAT([&] { parse_snapshot(bytes, options); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(expected_message)));
}

inline void expect_read_error(const std::filesystem::path& path, const std::string& expected_message) {
  EXPECT_THAT([&] { read_snapshot(path); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(expected_message)));
}

/// Expects every proper prefix of at least `min_size` bytes to be reported as truncated.
inline void expect_truncation_errors(const std::string& bytes, std::size_t min_size,
                                     const SnapshotOptions& options = {}) {
  for (std::size_t size = min_size; size < bytes.size(); ++size) {
    expect_parse_error(bytes.substr(0, size), "truncated", options);
  }
}

}  // namespace plumbline::test
