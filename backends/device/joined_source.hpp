#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backends/device/device.hpp"
#include "support/source/regex.hpp"

namespace plumbline::backends::device {

/// The sources of a build as one string, for drivers that compile from memory. Macros are prepended and
/// includes are expanded, because GLSL has no #include, and the caches of some OpenCL drivers ignore changes
/// to headers.
class JoinedSource {
 public:
  /// The first line is the source's `#version` directive, or `default_first_line` if it has none.
  JoinedSource(const Build& build, const std::string& default_first_line);

  const std::string& get_text() const { return text_; }

  /// The last of Build::sources, which identifies the build in messages.
  const std::string& get_main_file() const { return main_file_; }

  /// Maps a 1-based line of the joined text to "FILE:LINE" in the user's files.
  std::string format_location(std::size_t line) const;

  /// Replaces each match of `line_reference`, whose first group is a line of the joined text, with its
  /// location.
  std::string map_line_references(const std::string& message, const Regex& line_reference) const;

 private:
  struct LineOrigin {
    std::size_t file_index = 0;
    std::size_t line = 0;
  };

  void append_file(const std::filesystem::path& path, const Build& build);

  std::string main_file_;
  std::string text_;
  std::string version_directive_;
  std::vector<std::string> file_names_;
  std::vector<LineOrigin> line_origins_;
  std::vector<std::filesystem::path>
      excluded_files_;  ///< Files that are being expanded or have `#pragma once`.
};

}  // namespace plumbline::backends::device
