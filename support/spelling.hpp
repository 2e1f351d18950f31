#pragma once

#include <span>
#include <string>
#include <string_view>

// Tolerant matching of names that users type.
namespace plumbline {

/// Case-insensitive comparison in which '-' equals '_'.
bool equals_keyword(std::string_view a, std::string_view b);

/// "; did you mean 'x'?" for the candidate closest to `name`, or an empty string if none is close.
std::string format_suggestion(std::string_view name, std::span<const std::string> candidates);

}  // namespace plumbline
