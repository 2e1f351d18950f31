#pragma once

#include <stdexcept>

namespace plumbline {

/// An invalid argument or file. The message gives the value and the rule that it violates. The command-line
/// program exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A failure of the operating system or the installation, such as a full disk or a worker that was killed
/// externally. It is never attributed to the kernel. The command-line program exits with status 2.
struct SystemError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace plumbline
