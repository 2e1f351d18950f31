#include "backends/plugin/sanitizer_report.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// Sources are compared by file name, because a cached library may have been compiled in another directory.
std::optional<StackFrame> parse_frame(const std::string& line, std::span<const fs::path> source_files) {
  const std::vector<std::string> fields = split_text(line, '|');
  if (fields.size() != 4 || fields[0] != "#frame") return std::nullopt;
  if (fields[3] == "0") return StackFrame{.binary = fields[1]};
  const fs::path file_name = fs::path(fields[2]).filename();
  return StackFrame{
      .binary = fields[1],
      .location = file_name.string() + ":" + fields[3],
      .is_in_kernel_source = std::ranges::contains(source_files, file_name, &fs::path::filename)};
}

}  // namespace

std::string StackTrace::find_location() const {
  auto frame = std::ranges::find_if(frames, &StackFrame::is_in_kernel_source);
  if (frame == frames.end()) {
    frame = std::ranges::find_if_not(frames, &std::string::empty, &StackFrame::location);
  }
  return frame == frames.end() ? "an unknown line" : frame->location;
}

SanitizerReport::SanitizerReport(std::string_view output, std::span<const fs::path> source_files) {
  bool is_in_stack_trace = false;
  for (const std::string& line : split_lines(output)) {
    const std::optional<StackFrame> frame = parse_frame(line, source_files);
    if (frame && !is_in_stack_trace) stack_traces_.push_back({lines_.empty() ? "" : lines_.back()});
    is_in_stack_trace = frame.has_value();
    if (frame) {
      stack_traces_.back().frames.push_back(*frame);
    } else {
      lines_.emplace_back(trim_whitespace(line));
    }
  }
}

std::optional<std::string> SanitizerReport::find_line(std::string_view marker) const {
  const auto line =
      std::ranges::find_if(lines_, [&](const std::string& text) { return text.contains(marker); });
  return line == lines_.end() ? std::nullopt : std::optional(*line);
}

std::optional<std::string> SanitizerReport::find_text_after(std::string_view marker) const {
  return find_line(marker).transform(
      [&](const std::string& line) { return line.substr(line.find(marker) + marker.size()); });
}

}  // namespace plumbline::backends
