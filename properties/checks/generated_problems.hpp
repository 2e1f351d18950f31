#pragma once

#include <functional>

#include "properties/execution/check_context.hpp"

namespace plumbline::properties::checks {

/// Calls `property` on generated problems that are adapted to the domain, and shrinks the first that fails.
/// `case_count_factor` multiplies the default number of problems.
void check_generated_problems(CheckContext& context, const std::function<void(Problem, Random&)>& property,
                              std::size_t case_count_factor = 1);

}  // namespace plumbline::properties::checks
