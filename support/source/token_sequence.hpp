#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/source/lexer.hpp"

namespace plumbline {

/// The token indices [begin, end).
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Random access to tokens, with bracket matching. The source must outlive the sequence.
class TokenSequence {
 public:
  explicit TokenSequence(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}
  explicit TokenSequence(std::string_view source) : tokens_(tokenize_source(source)) {}

  std::size_t size() const { return tokens_.size(); }
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }

  /// The token's text. It is empty if `index` is out of range, as is an index that has wrapped below 0.
  std::string_view operator[](std::size_t index) const { return index < size() ? tokens_[index].text : ""; }

  /// Requires index < size().
  const Token& get_token(std::size_t index) const { return tokens_[index]; }

  TokenSequence copy_without_directives() const;

  bool contains_any_of(TokenSet candidates) const;

  /// contains_token and find_token search all of `range` for `text`, including nested brackets. find_token
  /// returns range.end if there is no match.
  bool contains_token(TokenRange range, std::string_view text) const;
  std::size_t find_token(TokenRange range, std::string_view text) const;

  /// The index of the bracket that matches the `(`, `[`, `{` or `<` at `opening_index`, or size().
  std::size_t find_closing_bracket(std::size_t opening_index) const;

  TokenRange get_bracket_contents(std::size_t opening_index) const {
    return {opening_index + 1, find_closing_bracket(opening_index)};
  }

  /// The index after the token at `index`, or after its closing bracket if it is `(`, `[` or `{`. At most
  /// size().
  std::size_t skip_token_or_group(std::size_t index) const;

  /// The first index from `start` on that holds a candidate outside nested brackets. Without a match, it is
  /// the index of the closing bracket that encloses `start`, or size().
  std::size_t find_in_scope(std::size_t start, TokenSet candidates) const;

  /// Splits at each `separator` outside brackets, and omits empty ranges.
  std::vector<TokenRange> split_range(TokenRange range, std::string_view separator) const;

  /// The tokens on one line, with one space wherever the source has whitespace or a comment.
  std::string join_tokens(TokenRange range) const;

 private:
  std::vector<Token> tokens_;
};

}  // namespace plumbline
