#include "workflows/baseline/baseline_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/manifest/manifest.hpp"
#include "model/contract_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml/format_version.hpp"
#include "support/toml/writer.hpp"

namespace plumbline::workflows {
namespace {

constexpr std::string_view format_name = "plumbline-baseline";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t max_file_bytes = std::size_t{16} << 20U;
constexpr std::size_t max_entry_count = 10'000;

BaselineEntry read_entry(const TomlTable& table) {
  BaselineEntry entry{.key = {table.get<std::string>("name"), table.get<DeviceClass>("device_class"),
                              table.get<bool>("thorough")},
                      .contract = backends::read_contract(table.get<TomlTable>("contract")),
                      .checks = table.get<std::vector<std::string>>("checks")};
  entry.limits = table.get_or<std::vector<std::string>>("limits");
  if (const auto count = table.find("excluded_cases")) entry.excluded_case_count = count->as<std::uint64_t>();
  for (const auto& [key, value] : table.get<TomlTable>("errors").list_entries()) {
    const auto error = value.as<double>();
    if (!std::isfinite(error) || error < 0) {
      value.throw_error(fmt::format("{} = {}; expected a finite value >= 0", key, error));
    }
    entry.errors[key] = error;
  }
  return entry;
}

std::string format_entry(const BaselineEntry& entry) {
  std::string text = fmt::format("[[kernel]]\nname = {}\ndevice_class = \"{}\"\nthorough = {}\nchecks = [\n",
                                 format_toml_string(entry.key.name), get_enum_name(entry.key.device_class),
                                 entry.key.thorough);
  for (const std::string& check : entry.checks) text += fmt::format("  {},\n", format_toml_string(check));
  text += "]\nlimits = [\n";
  for (const std::string& limit : entry.limits) text += fmt::format("  {},\n", format_toml_string(limit));
  text += "]\n";
  if (entry.excluded_case_count) text += fmt::format("excluded_cases = {}\n", *entry.excluded_case_count);
  text += fmt::format("\n[kernel.contract]\n{}\n\n[kernel.errors]\n",
                      join_strings(format_contract_lines(entry.contract), "\n"));
  for (const auto& [key, error] : entry.errors)
    text += fmt::format("{} = {:.2e}\n", format_toml_string(key), error);
  return text;
}

std::string remove_whitespace(std::string line) {
  std::erase_if(line, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  return line;
}

/// Splits the text before each [[kernel]] line. The first part is the preamble.
std::vector<std::string> split_at_entries(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const std::string& line : split_lines(text)) {
    if (remove_whitespace(line).starts_with("[[kernel]]")) parts.emplace_back();
    parts.back() += line + "\n";
  }
  return parts;
}

/// The comments and empty lines after an entry's last key. They describe the next entry.
std::string get_trailing_comments(std::string_view text) {
  std::string comments;
  for (const std::string& line : split_lines(text)) {
    const std::string content = remove_whitespace(line);
    if (!content.empty() && !content.starts_with('#')) {
      comments.clear();
    } else {
      comments += line + "\n";
    }
  }
  return comments;
}

}  // namespace

std::string BaselineKey::format_configuration() const {
  return fmt::format("device class {}{}", get_enum_name(device_class), thorough ? " with --thorough" : "");
}

BaselineFile::BaselineFile()
    : preamble_(fmt::format("# Written by `plumbline check --baseline FILE --update-baseline`.\n"
                            "format = \"{}\"\nversion = {}\n",
                            format_name, format_version)) {}

BaselineFile BaselineFile::parse(std::string_view text, const std::filesystem::path& file) {
  BaselineFile baseline;
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return baseline;
  const TomlTable root = TomlTable::parse(text, file);
  require_format(root, format_name, format_version);
  const auto tables = root.get_or<std::vector<TomlTable>>("kernel");
  if (tables.size() > max_entry_count)
    root.throw_error(fmt::format("the file has {} entries; the limit is {}", tables.size(), max_entry_count));
  const std::vector<std::string> parts = split_at_entries(text);
  if (parts.size() != tables.size() + 1) root.throw_error("each entry must start with the line [[kernel]]");
  baseline.preamble_ = parts.front();
  for (std::size_t index = 0; index < tables.size(); ++index) {
    BaselineEntry entry = read_entry(tables[index]);
    if (baseline.find(entry.key) != nullptr) {
      tables[index].throw_error(
          fmt::format("{} has two entries for {}", entry.key.name, entry.key.format_configuration()));
    }
    baseline.sections_.push_back({std::move(entry), parts[index + 1]});
  }
  root.reject_unknown_keys();
  return baseline;
}

BaselineFile BaselineFile::read(const std::filesystem::path& file) {
  return parse(read_file(file, max_file_bytes), file);
}

const BaselineEntry* BaselineFile::find(const BaselineKey& key) const {
  for (const auto& [entry, text] : sections_) {
    if (entry.key == key) return &entry;
  }
  return nullptr;
}

void BaselineFile::record_entry(const BaselineEntry& entry) {
  const BaselineEntry* existing_entry = find(entry.key);
  for (Section& section : sections_) {
    if (&section.entry != existing_entry) continue;
    section = {entry, format_entry(entry) + get_trailing_comments(section.text)};
    return;
  }
  (sections_.empty() ? preamble_ : sections_.back().text) += "\n";
  sections_.push_back({entry, format_entry(entry)});
}

std::string BaselineFile::format_text() const {
  std::string content = preamble_;
  for (const Section& section : sections_) content += section.text;
  return content;
}

}  // namespace plumbline::workflows
