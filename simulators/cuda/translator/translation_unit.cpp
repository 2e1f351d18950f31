#include "simulators/cuda/translator/translation_unit.hpp"

#include <algorithm>

namespace plumbline::simulators::cuda {
namespace {

/// A line marker has the form `# LINE "FILE" FLAGS`. The flag 3 indicates a system header.
bool starts_system_header(std::string_view line_marker) {
  return line_marker.find('3', line_marker.rfind('"')) != std::string_view::npos;
}

std::vector<Token> tokenize_user_code(std::string_view source) {
  std::vector<Token> tokens;
  bool in_system_header = false;
  while (!source.empty()) {
    const std::string_view section = source.substr(0, std::min(source.find("\n# "), source.size() - 1) + 1);
    source.remove_prefix(section.size());
    if (section.starts_with("# "))
      in_system_header = starts_system_header(section.substr(0, section.find('\n')));
    if (in_system_header) continue;
    for (const Token& token : tokenize_source(section)) {
      if (!token.in_directive) tokens.push_back(token);
    }
  }
  return tokens;
}

}  // namespace

TranslationUnit::TranslationUnit(std::string_view preprocessed_source)
    : tokens(tokenize_user_code(preprocessed_source)), editor(preprocessed_source) {}

void TranslationUnit::erase_tokens(TokenRange range) {
  for (std::size_t index = range.begin; index < range.end; ++index) editor.erase_token(tokens[index]);
}

std::size_t find_declaration_start(const TokenSequence& tokens, std::size_t index) {
  while (index > 0 && !is_any_of(tokens[index - 1], {";", "{", "}", ":"})) --index;
  return index;
}

}  // namespace plumbline::simulators::cuda
