#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "backends/worker/message_buffer.hpp"

namespace plumbline::backends {

enum class AccessType { read, write, unknown };

/// A buffer between two inaccessible guard regions. One end of the data is adjacent to a guard page, so any
/// access beyond that end raises SIGSEGV, which the worker reports with the buffer's name and the index. The
/// rest of the page at the other end is a guard band of NaNs, in which check_guard_bands detects writes.
///
/// Construction, resize and destruction are not thread-safe, even for different buffers.
class GuardedBuffer {
 public:
  /// The end of the data that is adjacent to a guard page.
  enum class GuardSide { end, start };

  /// Indices in messages count elements of `element_bytes`.
  GuardedBuffer(std::string name, std::size_t element_bytes);
  ~GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  /// Leaves the contents undefined. `alignment` is a power of two; the padding that it requires after the
  /// data is a guard band too. Throws DeviceLimitError if the memory cannot be allocated.
  void resize(std::size_t byte_count, GuardSide guard_side = GuardSide::end, std::size_t alignment = 1);

  std::span<std::byte> get_bytes() const { return data_; }

  /// Throws KernelFault if a guard band was modified.
  void check_guard_bands() const;

  /// The buffer whose data or guard regions contain `address`, or null. Async-signal-safe.
  static const GuardedBuffer* find_by_address(const void* address);

  /// The message for an out-of-bounds access at `address`. Async-signal-safe.
  MessageBuffer describe_access(const void* address, AccessType type) const;

 private:
  /// Returns false if the memory cannot be allocated.
  bool map_pages(std::size_t accessible_bytes);
  void unmap_pages();

  /// The accessible bytes before and after the data.
  std::array<std::span<std::byte>, 2> get_guard_bands() const;

  std::string name_;
  std::size_t element_bytes_;
  std::span<std::byte> mapping_;  ///< Includes the guard regions.
  std::span<std::byte> accessible_pages_;
  std::span<std::byte> data_;
};

}  // namespace plumbline::backends
