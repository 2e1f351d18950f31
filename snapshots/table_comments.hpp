#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "snapshots/snapshot.hpp"

namespace plumbline::snapshots {

/// Finds the number that comments such as "# G = 1, eps = 0.05" assign to any of `keys`, which must be in
/// lower case. Throws InputError if they assign two different numbers.
std::optional<Decimal> find_comment_parameter(std::span<const std::string_view> comments,
                                              std::initializer_list<std::string_view> keys);

}  // namespace plumbline::snapshots
