#pragma once

#include <optional>
#include <string_view>

#include "support/errors.hpp"

// Parsing of compute-sanitizer's output.
namespace plumbline::backends::cuda {

std::optional<KernelFault> find_first_sanitizer_fault(std::string_view output);

/// Whether the tool reports that it could not attach, or that it stopped checking.
bool has_sanitizer_failed(std::string_view output);

}  // namespace plumbline::backends::cuda
