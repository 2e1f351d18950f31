#include "backends/device/joined_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/source/include_scanner.hpp"
#include "support/source/lexer.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::backends::device {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_included_file_count = 4096;

std::string apply_replacements(std::string text, const Build& build) {
  for (const auto& [placeholder, replacement] : build.replacements) {
    std::string replaced_text;
    std::size_t copied_length = 0;
    for (std::size_t index = text.find(placeholder); index != std::string::npos;
         index = text.find(placeholder, copied_length)) {
      replaced_text.append(text, copied_length, index - copied_length).append(replacement);
      copied_length = index + placeholder.size();
      if (replaced_text.size() > max_source_bytes) {
        throw InputError(fmt::format("replacing '{}' makes the source larger than {} MiB", placeholder,
                                     max_source_bytes >> 20U));
      }
    }
    text = replaced_text.append(text, copied_length);
  }
  return text;
}

}  // namespace

JoinedSource::JoinedSource(const Build& build, const std::string& default_first_line)
    : main_file_(build.sources.back().string()), file_names_{"[defines]"}, line_origins_(1) {
  for (auto [name, value] : build.defines) {
    std::ranges::replace(value, '\n', ' ');
    text_ += fmt::format("#define {} {}\n", name, value);
    line_origins_.push_back({.file_index = 0, .line = line_origins_.size()});
  }
  for (const fs::path& source : build.sources) append_file(source, build);
  text_.insert(0, version_directive_.empty() ? default_first_line + "\n" : version_directive_);
}

void JoinedSource::append_file(const fs::path& path, const Build& build) {
  if (std::ranges::contains(excluded_files_, path)) return;
  if (file_names_.size() > max_included_file_count || text_.size() > max_source_bytes) {
    throw InputError(fmt::format("{}: includes expand to more than {} files or {} MiB", path.string(),
                                 max_included_file_count, max_source_bytes >> 20U));
  }
  const std::string source = apply_replacements(read_source(path), build);
  const std::vector<fs::path> search_directories = list_search_directories(path, build.includes);
  const std::vector<Directive> directives = scan_directives(source);
  auto next_directive = directives.begin();
  LineOrigin origin{.file_index = file_names_.size(), .line = 1};
  file_names_.push_back(path.string());
  excluded_files_.push_back(path);
  bool has_pragma_once = false;
  for (std::string_view remaining = source; !remaining.empty(); ++origin.line) {
    const std::string_view line = remaining.substr(0, remaining.find('\n') + 1);
    remaining.remove_prefix(line.size());
    const bool has_directive = next_directive != directives.end() && next_directive->line == origin.line;
    const Directive directive = has_directive ? *next_directive++ : Directive{};
    // An unresolved #include is left for the compiler, because an #if may exclude it.
    if (const std::vector<fs::path> headers = resolve_include(directive, search_directories);
        !headers.empty()) {
      append_file(headers.front().lexically_normal(), build);
    } else if (directive.name == "pragma" && directive.argument == "once") {
      has_pragma_once = true;
    } else if (directive.name != "version") {
      text_ += line;
      line_origins_.push_back(origin);
    } else if (version_directive_.empty()) {
      version_directive_ = line;
      line_origins_.front() = origin;
    }
  }
  if (!has_pragma_once) std::erase(excluded_files_, path);
}

std::string JoinedSource::format_location(std::size_t line) const {
  const LineOrigin& origin = line_origins_[std::clamp(line, 1UZ, line_origins_.size()) - 1];
  return fmt::format("{}:{}", file_names_[origin.file_index], origin.line);
}

std::string JoinedSource::map_line_references(const std::string& message, const Regex& line_reference) const {
  std::string mapped_message;
  std::size_t copied_length = 0;
  while (const std::optional<RegexMatch> match = line_reference.find_match(message, copied_length)) {
    mapped_message.append(message, copied_length, match->begin - copied_length);
    mapped_message += format_location(parse_number<std::size_t>(match->first_group).value_or(0));
    copied_length = match->end;
  }
  mapped_message.append(message, copied_length);
  return mapped_message;
}

}  // namespace plumbline::backends::device
