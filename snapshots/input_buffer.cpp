#include "snapshots/input_buffer.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t max_pipe_bytes = std::size_t{1} << 31;

[[noreturn]] void throw_read_error() {
  throw InputError(fmt::format("cannot read the file: {}", std::generic_category().message(errno)));
}

std::string read_stream(std::FILE* stream) {
  std::string content;
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t byte_count = std::fread(buffer.data(), 1, buffer.size(), stream)) {
    if (content.size() + byte_count > max_pipe_bytes) {
      throw InputError(
          fmt::format("input from a pipe exceeds the limit of {} bytes; save it as a file", max_pipe_bytes));
    }
    content.append(buffer.data(), byte_count);
  }
  if (std::ferror(stream) != 0) throw_read_error();
  return content;
}

}  // namespace

InputBuffer::InputBuffer(const std::filesystem::path& path) : path_(path) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw_read_error();
  if (std::filesystem::is_character_file(path) && isatty(fileno(file.get())) == 0) {
    throw InputError("the path is a device; expected a file or a pipe");
  }
  const std::size_t size = std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
  if (size == 0) {
    pipe_content_ = read_stream(file.get());
    bytes_ = pipe_content_;
    return;
  }
  const void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  if (address == MAP_FAILED) throw_read_error();
  bytes_ = {static_cast<const char*>(address), size};
  is_mapped_ = true;
}

InputBuffer::~InputBuffer() {
  if (is_mapped_) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void InputBuffer::release_pages(std::string_view range) const {
  if (!is_mapped_) return;
  const std::size_t page_offset = (range.data() - bytes_.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<char*>(range.data() - page_offset), range.size() + page_offset, MADV_DONTNEED);
}

}  // namespace plumbline::snapshots
