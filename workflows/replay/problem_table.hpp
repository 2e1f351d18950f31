#pragma once

#include <string>

#include "model/problem.hpp"
#include "support/toml/reader.hpp"

// A Problem as a TOML table. Both directions iterate over its member list, so they cover every member.
namespace plumbline::workflows {

/// The lines of the table, without a header. Every number is exact.
std::string format_problem_table(const Problem& problem);

/// Throws InputError if a key is missing, a value is out of range, or there are no bodies.
Problem read_problem_table(const TomlTable& table);

/// Throws InputError if `value` is infinite or NaN.
double read_finite_number(const TomlValue& value, std::string_view name);

}  // namespace plumbline::workflows
