#pragma once

#include <string_view>

#include "support/source/source_editor.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::backends::device {

/// Initializes each uninitialized local floating-point scalar or vector with `nan_format`, in which `{}` is
/// replaced by the type. CPU compilers treat such variables as 0, which would hide an accumulator that is
/// never set to zero. Declarations that cannot be parsed with certainty are left unchanged.
void poison_uninitialized_variables(const TokenSequence& tokens, std::string_view nan_format,
                                    SourceEditor& editor);

}  // namespace plumbline::backends::device
