#pragma once

#include <string_view>

#include "support/source/source_editor.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::simulators::cuda {

/// A preprocessed source and its pending edits. Line breaks and line markers are preserved, so compiler
/// diagnostics refer to the user's files and lines.
struct TranslationUnit {
  explicit TranslationUnit(std::string_view preprocessed_source);

  void erase_tokens(TokenRange range);

  TokenSequence tokens;  ///< Excludes directives and system headers.
  SourceEditor editor;
};

/// The index of the first token of the declaration that contains `index`.
std::size_t find_declaration_start(const TokenSequence& tokens, std::size_t index);

}  // namespace plumbline::simulators::cuda
