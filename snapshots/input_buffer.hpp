#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace plumbline::snapshots {

/// The content of a file, a pipe or a memory range. A regular file is memory-mapped, because a copy would
/// double the memory needed for a large snapshot.
class InputBuffer {
 public:
  explicit InputBuffer(std::string_view bytes) : bytes_(bytes) {}
  /// Throws InputError if `path` cannot be read.
  explicit InputBuffer(const std::filesystem::path& path);
  ~InputBuffer();
  InputBuffer(const InputBuffer&) = delete;
  InputBuffer& operator=(const InputBuffer&) = delete;

  std::string_view get_bytes() const { return bytes_; }

  /// The path of the input, or an empty path if the buffer was constructed from a memory range.
  const std::filesystem::path& get_path() const { return path_; }

  /// Drops the mapped pages of `range` from resident memory. A later access reads them from the file again.
  void release_pages(std::string_view range) const;

 private:
  std::filesystem::path path_;
  std::string_view bytes_;
  std::string pipe_content_;
  bool is_mapped_ = false;
};

}  // namespace plumbline::snapshots
