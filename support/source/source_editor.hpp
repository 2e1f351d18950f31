#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace plumbline {

/// Collects edits to the tokens of a source, and leaves all other text unchanged. Each `token` must point
/// into the source. An empty one, which TokenSequence returns for an index out of range, is ignored.
class SourceEditor {
 public:
  explicit SourceEditor(std::string_view source) : source_(source) {}

  /// Several insertions on the same side of a token appear in the order of the calls.
  void insert_before(std::string_view token, std::string_view text);
  void insert_after(std::string_view token, std::string_view text);

  /// Replaces `token` with `text`, and discards the earlier insertions before and after `token`.
  void replace_token(std::string_view token, std::string text);

  /// Replaces the token with spaces, so that later tokens keep their columns.
  void erase_token(std::string_view token) { replace_token(token, std::string(token.size(), ' ')); }

  /// Returns the edited source.
  std::string apply_edits() const;

 private:
  struct TokenEdit {
    std::size_t token_length = 0;
    std::string prefix;
    std::string text;  ///< The token or its replacement, followed by the insertions after it.
  };

  TokenEdit& get_edit(std::string_view token);

  std::string_view source_;
  std::map<std::size_t, TokenEdit> edits_;  ///< Keyed by the token's offset in the source.
};

}  // namespace plumbline
