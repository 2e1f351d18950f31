#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "properties/validation/validator.hpp"

namespace plumbline::workflows {

/// The lines of `plumbline judge` from "judged:" on. `seed` is shown if the targets are a sample.
std::string format_validation_report(const properties::ValidationReport& report, std::size_t body_count,
                                     std::uint64_t seed);

}  // namespace plumbline::workflows
