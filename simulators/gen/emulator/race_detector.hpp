#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulators/gen/emulator/dispatch.hpp"

namespace plumbline::simulators::gen {

enum class AccessKind { read, write };

/// The dialect has no barrier, so it is a data race if one thread modifies a dword that another accesses.
/// Threads must run sequentially.
class RaceDetector {
 public:
  explicit RaceDetector(const std::vector<Buffer>& buffers);

  void begin_thread() { ++thread_id_; }

  /// Returns the instruction index of a conflicting access by an earlier thread, if there is one. Do not
  /// record a store that leaves the value unchanged.
  std::optional<std::size_t> record_access(const std::uint32_t* address, AccessKind kind,
                                           std::size_t instruction_index);

 private:
  struct Access {
    std::size_t thread_id = 0;  ///< 0 if there has been no access.
    std::size_t instruction_index = 0;
  };

  /// The first access of each kind suffices, because a thread never resumes after another has started.
  struct AccessHistory {
    Access first_read;
    Access first_write;
  };

  /// One history per dword, keyed by the start address of its buffer in descending order.
  std::map<const std::uint32_t*, std::vector<AccessHistory>, std::greater<>> histories_;
  std::size_t thread_id_ = 0;
};

}  // namespace plumbline::simulators::gen
