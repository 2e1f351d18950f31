#include "support/source/include_scanner.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "support/files.hpp"
#include "support/source/lexer.hpp"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_scanned_file_bytes = std::size_t{64} << 20U;

/// `text` starts at the opening delimiter. A header name is not a sequence of tokens: it may contain `//`.
std::string_view parse_header_name(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) return {};
  text.remove_prefix(1);
  return text.substr(0, text.find_first_of("\">\r\n"));
}

/// `lexer` is positioned after the `#`, which is on `line`.
Directive parse_directive(Lexer lexer, std::size_t line, std::string_view source) {
  const auto read_token_on_line = [&] {
    const std::optional<Token> token = lexer.read_token();
    return token && token->line == line ? token->text : std::string_view();
  };
  Directive directive{.line = line, .name = read_token_on_line(), .argument = read_token_on_line()};
  if (directive.name == "include" && !directive.argument.empty()) {
    directive.header_name = parse_header_name({directive.argument.begin(), source.end()});
  }
  return directive;
}

}  // namespace

std::vector<Directive> scan_directives(std::string_view source, std::size_t scan_length) {
  std::vector<Directive> directives;
  Lexer lexer(source);
  std::size_t previous_token_line = 0;
  while (const std::optional<Token> token = lexer.read_token()) {
    if (static_cast<std::size_t>(token->text.data() - source.data()) >= scan_length) break;
    if (token->text == "#" && token->line != previous_token_line) {
      directives.push_back(parse_directive(lexer, token->line, source));
    }
    // Non-ASCII bytes count as whitespace, so that a directive may follow a byte order mark.
    if (static_cast<unsigned char>(token->text[0]) < 0x80) previous_token_line = token->line;
  }
  return directives;
}

std::vector<fs::path> list_search_directories(const fs::path& including_file,
                                              std::span<const fs::path> include_directories) {
  std::vector<fs::path> directories{including_file.parent_path()};
  directories.append_range(include_directories);
  return directories;
}

std::vector<fs::path> resolve_include(const Directive& directive,
                                      std::span<const fs::path> search_directories) {
  std::vector<fs::path> files;
  if (directive.header_name.empty()) return files;
  for (const fs::path& directory : search_directories) {
    fs::path path = directory / directive.header_name;
    if (std::error_code ignored_error; fs::is_regular_file(path, ignored_error))
      files.push_back(std::move(path));
  }
  return files;
}

std::vector<fs::path> find_included_files(std::string_view source,
                                          const std::vector<fs::path>& search_directories) {
  // Includes are usually at the top of a file, so this avoids tokenizing most of it.
  const std::size_t last_keyword_offset = source.rfind("include");
  if (last_keyword_offset == std::string_view::npos) return {};
  const std::string normalized_source = normalize_line_endings(source);
  std::vector<fs::path> files;
  for (const Directive& directive : scan_directives(normalized_source, last_keyword_offset)) {
    files.append_range(resolve_include(directive, search_directories));
  }
  return files;
}

std::vector<fs::path> collect_transitive_includes(const std::vector<fs::path>& files,
                                                  const std::vector<fs::path>& include_directories) {
  std::vector<fs::path> closure;
  std::set<fs::path> canonical_paths;
  const auto add_new_files = [&](const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
      if (canonical_paths.insert(fs::weakly_canonical(path)).second) closure.push_back(path);
    }
  };
  add_new_files(files);
  for (std::size_t index = 0; index < closure.size(); ++index) {
    add_new_files(find_included_files(read_file(closure[index], max_scanned_file_bytes),
                                      list_search_directories(closure[index], include_directories)));
  }
  return closure;
}

std::vector<std::string> parse_make_prerequisites(std::string_view make_rule) {
  std::vector<std::string> paths(1);
  const std::size_t colon_index = std::min(make_rule.find(": "), make_rule.size());
  for (std::size_t index = colon_index + 1; index < make_rule.size(); ++index) {
    const std::string_view lookahead = make_rule.substr(index, 2);
    if (is_any_of(lookahead, {"\\ ", "\\#", "$$"})) {
      paths.back() += make_rule[++index];
    } else if (lookahead == "\\\n" || lookahead[0] == ' ' || lookahead[0] == '\n') {
      paths.emplace_back();
    } else {
      paths.back() += lookahead[0];
    }
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace plumbline
