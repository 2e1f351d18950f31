#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#include "support/file_descriptor.hpp"

namespace plumbline {

/// Returns the file's content. Throws InputError if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Replaces the file atomically, creating missing directories. A device, a pipe or the target of a standard
/// stream is written in place. Throws SystemError.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& path, std::string_view content);

/// std::cout or std::cerr if `path` is the file behind that stream, and null otherwise.
std::ostream* find_standard_stream(const std::filesystem::path& path);

/// Throws InputError if write_file(path) is certain to fail. Call it before a long computation.
void require_writable_path(const std::filesystem::path& path);

/// Creates the directory and blocks until it holds an exclusive lock on it. The lock cannot be on a file,
/// because write_file replaces the inode. Throws SystemError, as on a file system without locks.
[[nodiscard]] FileDescriptor lock_directory(const std::filesystem::path& directory);

}  // namespace plumbline
