#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/source/source_editor.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::backends::glsl {

enum class AccessKind { read, write, read_modify_write, atomic, compare_and_swap };

/// An expression in the source that accesses a `shared` variable.
struct AccessSite {
  std::string variable;
  std::size_t line = 0;
  AccessKind kind = AccessKind::read;
  std::vector<std::string> selectors;  ///< After the name: members, swizzles, and "" for each subscript.
};

/// Finds the accesses to `shared` variables, and adds edits that make each one call plumbline_log_access. An
/// access that cannot be parsed with certainty is not instrumented or is classified as a read, so the
/// heuristic can cause false negatives but no false positives.
std::vector<AccessSite> instrument_shared_accesses(const TokenSequence& tokens, SourceEditor& editor);

}  // namespace plumbline::backends::glsl
