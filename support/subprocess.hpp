#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/file_descriptor.hpp"

// Child processes. They are spawned without a shell, with /dev/null as standard input.
namespace plumbline {

struct ProcessCommand {
  std::vector<std::string> arguments;  ///< arguments[0] is the program, which is searched in PATH.
  std::map<std::string, std::string> environment;  ///< Overrides of the parent's environment.
  std::filesystem::path working_directory;  ///< If empty, the child inherits the parent's working directory.
};

struct ProcessLimits {
  double timeout_seconds = 600;
  /// The maximum size of standard_output and of standard_error in ProcessResult. Further output is discarded.
  std::size_t max_output_bytes = std::size_t{16} << 20U;
};

struct ProcessResult {
  int exit_status = 0;  ///< 128 plus the signal number if a signal terminated the process.
  int signal = 0;       ///< The signal that terminated the process, or 0 if it exited normally.
  bool timed_out = false;
  std::string standard_output;
  std::string standard_error;
};

/// Runs a program until it exits or times out. Throws SystemError if it cannot be spawned.
ProcessResult run_process(const ProcessCommand& command, const ProcessLimits& limits = {});

/// The absolute path of the executable that `name` resolves to, if there is one.
std::optional<std::filesystem::path> find_program(const std::string& name);

struct Pipe {
  Pipe();

  FileDescriptor read_end;
  FileDescriptor write_end;
};

/// A child process. The destructor kills it if it is still running.
class Process {
 public:
  struct SpawnOptions {
    std::vector<int> descriptors;  ///< descriptors[i] is duplicated onto the child's file descriptor i + 1.
    /// If true, the child starts a new process group. terminate() then sends SIGKILL to the whole group,
    /// which includes the child's descendants, and the terminal's SIGINT (Ctrl-C) does not reach the child.
    bool new_process_group = false;
  };

  Process(const ProcessCommand& command, const SpawnOptions& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { terminate(); }

  pid_t get_pid() const { return pid_; }
  bool has_exited() const;

  /// Kills the process if it is still running, reaps it, and returns the status of waitpid.
  int terminate();

 private:
  pid_t pid_ = 0;
  bool new_process_group_;
  std::optional<int> wait_status_;
};

}  // namespace plumbline
