#pragma once

#include <string>
#include <vector>

#include "properties/validation/reference_field.hpp"

namespace plumbline::properties {

/// One message for each alternative G, softening, sign or convention that fits the results much better.
std::vector<std::string> explain_by_other_laws(const ValidationInput& input, const ReferenceField& reference);

/// A hint from the magnitude of the errors, for results that exceed the bound and fit no other law.
std::vector<std::string> explain_by_error_magnitude(Precision precision, const ErrorQuantiles& errors);

}  // namespace plumbline::properties
