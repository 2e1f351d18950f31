#include "backends/worker/guarded_buffer.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/errors.hpp"

namespace plumbline::backends {
namespace {

/// A signaling NaN, so that even adding to it changes its bits.
constexpr std::uint64_t guard_pattern = 0x7FF4A5A57FA5A5A5;
constexpr std::size_t min_guard_region_bytes = std::size_t{1} << 20U;

/// The size of the mapping cannot overflow for a buffer up to this size.
constexpr std::size_t max_buffer_bytes = SIZE_MAX / 8;

std::size_t get_page_bytes() {
  static const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return page_bytes;
}

std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The expected contents of `band`, which is at most one page long: guard_pattern at every aligned address.
const std::byte* get_expected_bytes(std::span<const std::byte> band) {
  static const std::vector<std::uint64_t> patterns(get_page_bytes() / sizeof guard_pattern + 1,
                                                   guard_pattern);
  const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(band.data()) % sizeof guard_pattern;
  return std::as_bytes(std::span(patterns)).data() + misalignment;
}

/// Never destroyed, because buffers with static storage duration unregister during exit.
std::vector<const GuardedBuffer*>& get_buffer_registry() {
  static auto& buffers = *new std::vector<const GuardedBuffer*>;
  return buffers;
}

}  // namespace

GuardedBuffer::GuardedBuffer(std::string name, std::size_t element_bytes)
    : name_(std::move(name)), element_bytes_(element_bytes) {
  get_buffer_registry().push_back(this);
}

GuardedBuffer::~GuardedBuffer() {
  std::erase(get_buffer_registry(), this);
  unmap_pages();
}

bool GuardedBuffer::map_pages(std::size_t accessible_bytes) {
  // Each guard region is larger than the data, so it also catches a stride that is twice too large.
  const std::size_t guard_bytes = min_guard_region_bytes + accessible_bytes;
  const std::size_t total_bytes = accessible_bytes + 2 * guard_bytes;
  void* address = mmap(nullptr, total_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return false;
  mapping_ = {static_cast<std::byte*>(address), total_bytes};
  accessible_pages_ = mapping_.subspan(guard_bytes, accessible_bytes);
  return mprotect(accessible_pages_.data(), accessible_bytes, PROT_READ | PROT_WRITE) == 0;
}

void GuardedBuffer::unmap_pages() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  mapping_ = accessible_pages_ = data_ = {};
}

void GuardedBuffer::resize(std::size_t byte_count, GuardSide guard_side, std::size_t alignment) {
  const std::size_t accessible_bytes = round_up(byte_count, get_page_bytes());
  if (mapping_.empty() || accessible_bytes != accessible_pages_.size()) {
    unmap_pages();
    if (byte_count > max_buffer_bytes || !map_pages(accessible_bytes)) {
      unmap_pages();
      throw DeviceLimitError(fmt::format("cannot allocate {} bytes for {}", byte_count, name_));
    }
  }
  const std::size_t offset =
      guard_side == GuardSide::start ? 0 : accessible_bytes - round_up(byte_count, alignment);
  data_ = accessible_pages_.subspan(offset, byte_count);
  for (const std::span<std::byte> band : get_guard_bands()) {
    std::memcpy(band.data(), get_expected_bytes(band), band.size());
  }
}

std::array<std::span<std::byte>, 2> GuardedBuffer::get_guard_bands() const {
  const std::size_t offset = data_.data() - accessible_pages_.data();
  return {accessible_pages_.first(offset), accessible_pages_.subspan(offset + data_.size())};
}

void GuardedBuffer::check_guard_bands() const {
  for (const std::span<std::byte> band : get_guard_bands()) {
    const std::byte* expected = get_expected_bytes(band);
    if (band.empty() || std::memcmp(band.data(), expected, band.size()) == 0) continue;
    const std::byte* modified = std::mismatch(band.data(), band.data() + band.size(), expected).first;
    throw KernelFault(KernelFault::Kind::out_of_bounds,
                      std::string(describe_access(modified, AccessType::write).get_text()));
  }
}

const GuardedBuffer* GuardedBuffer::find_by_address(const void* address) {
  for (const GuardedBuffer* buffer : get_buffer_registry()) {
    const std::span<std::byte> mapping = buffer->mapping_;
    if (address >= mapping.data() && address < mapping.data() + mapping.size()) return buffer;
  }
  return nullptr;
}

MessageBuffer GuardedBuffer::describe_access(const void* address, AccessType type) const {
  const std::ptrdiff_t offset = static_cast<const std::byte*>(address) - data_.data();
  const auto element_bytes = static_cast<std::ptrdiff_t>(element_bytes_);
  const std::ptrdiff_t index = (offset < 0 ? offset - element_bytes + 1 : offset) / element_bytes;
  const char* verb = type == AccessType::read    ? "read"
                     : type == AccessType::write ? "wrote"
                                                 : "accessed memory";
  return MessageBuffer("the kernel {} out of bounds, at {}[{}], {} of its {} elements", verb, name_, index,
                       offset < 0 ? "before the start" : "past the end", data_.size() / element_bytes_);
}

}  // namespace plumbline::backends
