#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace plumbline_simulator {

/// The writes of one launch to global memory, so that the launch can be rolled back and compared with a
/// rerun.
class UndoLog {
 public:
  /// Call it before the write.
  void record_write(char* address, std::size_t size) {
    written_ranges_.emplace_back(address, size);
    previous_bytes_.append(address, size);
  }

  /// The current contents of the written ranges, concatenated.
  std::string read_written_bytes() const {
    std::string bytes;
    for (const std::span<char> range : written_ranges_) bytes.append(range.data(), range.size());
    return bytes;
  }

  void undo_writes() const {
    std::size_t offset = previous_bytes_.size();
    for (const std::span<char> range : written_ranges_ | std::views::reverse) {
      offset -= range.size();
      previous_bytes_.copy(range.data(), range.size(), offset);
    }
  }

 private:
  std::vector<std::span<char>> written_ranges_;
  std::string previous_bytes_;
};

}  // namespace plumbline_simulator
