#pragma once

#include <string_view>

#include "support/source/token_sequence.hpp"

// Inference of a variable's meaning from the expressions that use it, for cases where its name is ambiguous.
namespace plumbline::workflows {

/// Whether the variable is a term of a sum and is never multiplied. This distinguishes eps2 from eps.
bool is_added_without_squaring(std::string_view name, const TokenSequence& tokens);

/// Whether the array's elements are accumulated into but never assigned, so that the host must zero the
/// array.
bool is_only_accumulated(std::string_view array_name, const TokenSequence& tokens);

}  // namespace plumbline::workflows
