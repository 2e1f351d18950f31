#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::backends {

/// The sanitizer options that select the output format that SanitizerReport parses.
inline constexpr std::string_view sanitizer_format_options =
    "stack_trace_format='#frame|%m|%s|%l':symbolize=1:color=never:log_path=stderr:print_summary=1";

struct StackFrame {
  std::filesystem::path binary;
  std::string location;  ///< "FILE:LINE" without the directory, or empty if it is unknown.
  bool is_in_kernel_source = false;
};

struct StackTrace {
  std::string heading;             ///< The line before the frames, without indentation.
  std::vector<StackFrame> frames;  ///< The innermost is first.

  /// The innermost location in the kernel's own sources, or else the innermost known one.
  std::string find_location() const;
};

/// The output of a worker under a sanitizer. It may also contain the kernel's own output.
class SanitizerReport {
 public:
  /// `source_files` are the kernel's own sources and headers.
  SanitizerReport(std::string_view output, std::span<const std::filesystem::path> source_files);

  /// The rest of the first line that contains `marker`.
  std::optional<std::string> find_text_after(std::string_view marker) const;

  /// The first line that contains `marker`, without indentation.
  std::optional<std::string> find_line(std::string_view marker) const;

  const std::vector<StackTrace>& get_stack_traces() const { return stack_traces_; }

 private:
  std::vector<std::string> lines_;
  std::vector<StackTrace> stack_traces_;
};

}  // namespace plumbline::backends
