#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "support/errors.hpp"
#include "support/file_descriptor.hpp"

namespace plumbline::backends::device {

/// An anonymous in-memory file, for libraries that require a path. It needs no cleanup if the worker crashes.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("plumbline", MFD_CLOEXEC)) {
    if (descriptor_.get() < 0) throw SystemError(std::string("memfd_create failed: ") + std::strerror(errno));
  }

  std::string get_path() const { return "/proc/self/fd/" + std::to_string(descriptor_.get()); }

 private:
  FileDescriptor descriptor_;
};

}  // namespace plumbline::backends::device
