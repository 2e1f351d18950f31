#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <random>
#include <system_error>

#include "support/errors.hpp"

namespace plumbline {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(std::ostream&)>;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

void write_stream(std::ostream& stream, const Writer& write) {
  if (!stream) throw_errno();
  write(stream);
  if (!stream.flush()) throw_errno();
}

void write_in_place(const fs::path& path, const Writer& write) {
  std::ofstream stream(path, std::ios::binary);
  write_stream(stream, write);
}

/// Writes to an anonymous file (O_TMPFILE), so a killed process leaves no partial file. Network file systems
/// do not support that flag and get a hidden temporary file instead.
void write_and_rename(const fs::path& target, const Writer& write) {
  const fs::path directory = target.parent_path();
  fs::create_directories(directory);
  std::random_device random;  // Process IDs are not unique across hosts that share a directory.
  const fs::path temporary_path = directory / fmt::format(".plumbline-{:08x}{:08x}", random(), random());
  FileDescriptor file(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
  const bool is_anonymous = file.get() >= 0;
  if (!is_anonymous)
    file = FileDescriptor(open(temporary_path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
  if (file.get() < 0) throw_errno();
  const fs::path open_path =
      is_anonymous ? fs::path(fmt::format("/proc/self/fd/{}", file.get())) : temporary_path;
  try {
    write_in_place(open_path, write);
    if (fsync(file.get()) != 0) throw_errno();
    if (fs::exists(target)) fs::permissions(open_path, fs::status(target).permissions());
    if (is_anonymous &&
        linkat(AT_FDCWD, open_path.c_str(), AT_FDCWD, temporary_path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw_errno();
    }
    fs::rename(temporary_path, target);
  } catch (...) {
    unlink(temporary_path.c_str());
    throw;
  }
}

}  // namespace

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  std::error_code error;
  if (fs::is_other(path, error)) {
    throw InputError(
        fmt::format("cannot read {}: it is a pipe or a device; expected a regular file", path.string()));
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
  if (size > max_bytes) {
    throw InputError(fmt::format("{} has {} bytes; the limit is {}", path.string(), size, max_bytes));
  }
  std::string content(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size))) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return content;
}

void write_file(const fs::path& path, const Writer& write) {
  try {
    if (fs::is_other(path)) return write_in_place(path, write);
    // Replacing the file behind a redirected stream would discard what the stream has written to it.
    if (std::ostream* stream = find_standard_stream(path)) return write_stream(*stream, write);
    write_and_rename(fs::weakly_canonical(fs::absolute(path)), write);
  } catch (const std::system_error& error) {
    throw SystemError(fmt::format("cannot write {}: {}", path.string(), error.code().message()));
  }
}

void write_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](std::ostream& stream) { stream << content; });
}

std::ostream* find_standard_stream(const fs::path& path) {
  std::error_code ignored;
  if (fs::equivalent(path, "/proc/self/fd/1", ignored)) return &std::cout;
  return fs::equivalent(path, "/proc/self/fd/2", ignored) ? &std::cerr : nullptr;
}

void require_writable_path(const fs::path& path) {
  std::error_code ignored;
  if (path.filename().empty() || fs::is_directory(path, ignored)) {
    throw InputError(fmt::format("cannot write '{}': expected a file name, not a directory", path.string()));
  }
  if (fs::is_other(path, ignored) || find_standard_stream(path) != nullptr) return;
  fs::path directory = fs::weakly_canonical(fs::absolute(path)).parent_path();
  while (!fs::exists(directory, ignored) && directory.has_relative_path())
    directory = directory.parent_path();
  if (!fs::is_directory(directory, ignored) || access(directory.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("cannot write {}: {} is not a writable directory", path.string(), directory.string()));
  }
}

FileDescriptor lock_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  FileDescriptor lock(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (lock.get() < 0 || flock(lock.get(), LOCK_EX) != 0) {
    if (lock.get() >= 0 && errno == EINTR) continue;
    if (!error) error = {errno, std::generic_category()};
    throw SystemError(fmt::format("cannot lock the directory {}: {}", directory.string(), error.message()));
  }
  return lock;
}

}  // namespace plumbline
