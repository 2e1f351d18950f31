#include "support/source/token_sequence.hpp"

#include <algorithm>

namespace plumbline {

TokenSequence TokenSequence::copy_without_directives() const {
  std::vector<Token> tokens = tokens_;
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  return TokenSequence(std::move(tokens));
}

bool TokenSequence::contains_any_of(TokenSet candidates) const {
  return std::ranges::find_first_of(tokens_, candidates, {}, &Token::text) != tokens_.end();
}

bool TokenSequence::contains_token(TokenRange range, std::string_view text) const {
  return find_token(range, text) != range.end;
}

std::size_t TokenSequence::find_token(TokenRange range, std::string_view text) const {
  for (std::size_t index = range.begin; index < range.end; ++index) {
    if ((*this)[index] == text) return index;
  }
  return range.end;
}

std::size_t TokenSequence::find_closing_bracket(std::size_t opening_index) const {
  const std::string_view opening = (*this)[opening_index];
  const std::string_view closing = opening == "(" ? ")" : opening == "[" ? "]" : opening == "{" ? "}" : ">";
  std::size_t depth = 0;
  for (std::size_t index = opening_index; index < size(); ++index) {
    if (tokens_[index].text == opening) ++depth;
    if (tokens_[index].text == closing && --depth == 0) return index;
  }
  return size();
}

std::size_t TokenSequence::skip_token_or_group(std::size_t index) const {
  const bool opens_group = is_any_of((*this)[index], {"(", "[", "{"});
  return std::min(size(), 1 + (opens_group ? find_closing_bracket(index) : index));
}

std::size_t TokenSequence::find_in_scope(std::size_t start, TokenSet candidates) const {
  for (std::size_t index = start; index < size(); index = skip_token_or_group(index)) {
    if (is_any_of((*this)[index], candidates) || is_any_of((*this)[index], {")", "]", "}"})) return index;
  }
  return size();
}

std::vector<TokenRange> TokenSequence::split_range(TokenRange range, std::string_view separator) const {
  std::vector<TokenRange> parts;
  std::size_t start = range.begin;
  for (std::size_t index = start; index < std::min(range.end, size()); index = skip_token_or_group(index)) {
    if ((*this)[index] != separator) continue;
    if (index > start) parts.push_back({start, index});
    start = index + 1;
  }
  if (range.end > start) parts.push_back({start, range.end});
  return parts;
}

std::string TokenSequence::join_tokens(TokenRange range) const {
  std::string text;
  for (std::size_t index = range.begin; index < std::min(range.end, size()); ++index) {
    // Adjacent tokens stay adjacent, because operators such as `->` consist of two.
    if (index > range.begin && tokens_[index - 1].text.end() != tokens_[index].text.begin()) text += ' ';
    text += tokens_[index].text;
  }
  return text;
}

}  // namespace plumbline
