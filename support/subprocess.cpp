#include "support/subprocess.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "support/errors.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> build_environment(const std::map<std::string, std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!overrides.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : overrides) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> make_c_string_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// Appends the available bytes to `text`, up to `max_bytes` in total. At end of file it disables `stream`.
void read_available_output(pollfd& stream, std::string& text, std::size_t max_bytes) {
  if (stream.revents == 0) return;
  std::array<char, 65536> buffer{};
  const ssize_t count = read(stream.fd, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), std::min<std::size_t>(count, max_bytes - text.size()));
  if (count == 0) stream.fd = -1;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw SystemError("cannot create a pipe: " + std::generic_category().message(errno));
  }
  read_end = FileDescriptor(ends[0]);
  write_end = FileDescriptor(ends[1]);
}

Process::Process(const ProcessCommand& command, const SpawnOptions& options)
    : new_process_group_(options.new_process_group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int target = STDOUT_FILENO;
  for (const int source : options.descriptors) posix_spawn_file_actions_adddup2(&actions, source, target++);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!command.working_directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.working_directory.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, new_process_group_ ? POSIX_SPAWN_SETPGROUP : 0);

  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = build_environment(command.environment);
  const int error =
      posix_spawnp(&pid_, arguments.at(0).c_str(), &actions, &attributes,
                   make_c_string_array(arguments).data(), make_c_string_array(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw SystemError(
        fmt::format("cannot start {}: {}", arguments[0], std::generic_category().message(error)));
  }
}

// The process is not reaped here, so that its PID cannot be reused before terminate() uses it.
bool Process::has_exited() const {
  siginfo_t info{};
  return wait_status_ || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int Process::terminate() {
  if (wait_status_) return *wait_status_;
  if (new_process_group_) kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  return wait_status_.emplace(status);
}

ProcessResult run_process(const ProcessCommand& command, const ProcessLimits& limits) {
  Pipe output_pipe;
  Pipe error_pipe;
  Process process(command, {.descriptors = {output_pipe.write_end.get(), error_pipe.write_end.get()}});
  output_pipe.write_end = FileDescriptor();
  error_pipe.write_end = FileDescriptor();

  ProcessResult result;
  std::array<pollfd, 2> streams{
      {{output_pipe.read_end.get(), POLLIN, 0}, {error_pipe.read_end.get(), POLLIN, 0}}};
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(limits.timeout_seconds);
  for (bool done = false; !done && !result.timed_out;) {
    // End of file does not imply exit, and a grandchild may keep the pipes open after the exit.
    const bool exited = process.has_exited();
    const int poll_timeout_ms = exited ? 0 : streams[0].fd < 0 && streams[1].fd < 0 ? 1 : 100;
    done = poll(streams.data(), streams.size(), poll_timeout_ms) == 0 && exited;
    read_available_output(streams[0], result.standard_output, limits.max_output_bytes);
    read_available_output(streams[1], result.standard_error, limits.max_output_bytes);
    result.timed_out = !done && std::chrono::steady_clock::now() > deadline;
  }
  const int status = process.terminate();
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.exit_status = WIFSIGNALED(status) ? 128 + result.signal : WEXITSTATUS(status);
  return result;
}

std::optional<fs::path> find_program(const std::string& name) {
  const auto is_executable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
  };
  if (name.contains('/')) return is_executable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  for (const std::string& directory : split_text(get_environment_variable("PATH", "/usr/bin:/bin"), ':')) {
    if (const fs::path path = fs::path(directory) / name; is_executable(path)) return fs::absolute(path);
  }
  return std::nullopt;
}

}  // namespace plumbline
