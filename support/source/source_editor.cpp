#include "support/source/source_editor.hpp"

#include <utility>

namespace plumbline {

SourceEditor::TokenEdit& SourceEditor::get_edit(std::string_view token) {
  const std::size_t offset = token.data() - source_.data();
  return edits_.try_emplace(offset, token.size(), "", std::string(token)).first->second;
}

void SourceEditor::insert_before(std::string_view token, std::string_view text) {
  if (!token.empty()) get_edit(token).prefix += text;
}

void SourceEditor::insert_after(std::string_view token, std::string_view text) {
  if (!token.empty()) get_edit(token).text += text;
}

void SourceEditor::replace_token(std::string_view token, std::string text) {
  if (!token.empty()) get_edit(token) = {.token_length = token.size(), .text = std::move(text)};
}

std::string SourceEditor::apply_edits() const {
  std::string edited_source;
  std::size_t copied_length = 0;
  for (const auto& [offset, edit] : edits_) {
    edited_source.append(source_, copied_length, offset - copied_length)
        .append(edit.prefix)
        .append(edit.text);
    copied_length = offset + edit.token_length;
  }
  edited_source.append(source_, copied_length);
  return edited_source;
}

}  // namespace plumbline
