#include "backends/worker/worker_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "backends/worker/worker_executable.hpp"

namespace plumbline::backends {
namespace {

constexpr std::size_t max_output_bytes = 1U << 18U;
constexpr std::size_t max_output_tail_bytes = 1000;
constexpr std::size_t max_string_bytes = 1U << 20U;
constexpr std::size_t pipe_capacity_bytes = 65536;
constexpr double startup_timeout_seconds = 60;
constexpr int exit_timeout_ms = 2000;
constexpr int loader_failure_exit_status = 127;

/// These indicate a user, a job scheduler or the OOM killer, rather than a fault of the kernel.
constexpr std::array external_signals{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU};

/// Formats `output` as additional lines of a message, with spaces in place of all but printable ASCII.
std::string format_output_lines(std::string output) {
  output.erase(output.find_last_not_of(" \n") + 1);
  const auto is_unprintable = [](unsigned char character) {
    return character != '\n' && (character < ' ' || character > '~');
  };
  std::ranges::replace_if(output, is_unprintable, ' ');
  return output.empty() ? output : "\n" + output;
}

std::string format_signal_name(int signal) {
  const char* abbreviation = sigabbrev_np(signal);
  return fmt::format("SIG{}", abbreviation != nullptr ? abbreviation : "RT");
}

}  // namespace

WorkerProcess::SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw SystemError("cannot create a socket: " + std::generic_category().message(errno));
  }
  parent_end = FileDescriptor(ends[0]);
  worker_end = FileDescriptor(ends[1]);
}

WorkerProcess::WorkerProcess(BackendKind kind, const WorkerOptions& options, std::string& output)
    : process_(make_worker_command(kind, options),
               {.descriptors = {output_pipe_.write_end.get(), output_pipe_.write_end.get(),
                                sockets_.worker_end.get()},
                .new_process_group = true}),
      channel_(sockets_.parent_end.get(), [this](short events) { wait_for_socket(events); }),
      watchdog_(process_.get_pid()),
      output_(output) {
  sockets_.worker_end = FileDescriptor();
  fcntl(output_pipe_.read_end.get(), F_SETFL, O_NONBLOCK);
  begin_call({.timeout_seconds = startup_timeout_seconds});
  try {
    wait_for_reply(Reply::started);
  } catch (const std::runtime_error&) {
    const int status = process_.terminate();
    collect_output();
    const std::string message =
        fmt::format("the {} worker cannot start{}", kind, format_output_lines(output_tail_));
    const bool is_loader_failure = WIFEXITED(status) && WEXITSTATUS(status) == loader_failure_exit_status;
    if (is_loader_failure && is_driver_library_missing(kind, options)) throw MissingDependencyError(message);
    throw SystemError(message);
  }
}

void WorkerProcess::begin_call(const ResourceLimits& limits) {
  is_usable_ = false;
  output_tail_.clear();
  watchdog_.begin_call(limits);
  channel_.set_max_element_count(std::max(limits.body_count, max_string_bytes));
}

void WorkerProcess::wait_for_reply(Reply expected_reply) {
  while (true) {
    const auto reply = channel_.receive_value<Reply>();
    if (reply == expected_reply) return;
    if (reply == Reply::error) throw_received_error();
    if (reply != Reply::pause_watchdog && reply != Reply::resume_watchdog) throw ChannelError();
    watchdog_.set_paused(reply == Reply::pause_watchdog);
  }
}

void WorkerProcess::wait_for_socket(short events) {
  std::array<pollfd, 2> descriptors{
      {{sockets_.parent_end.get(), events, 0}, {output_pipe_.read_end.get(), POLLIN, 0}}};
  const auto& [socket, output_pipe] = descriptors;
  // A process that the kernel forked may keep the socket open after the worker has exited.
  for (bool has_exited = false;; has_exited = process_.has_exited()) {
    poll(descriptors.data(), descriptors.size(),
         has_exited ? 0 : static_cast<int>(Watchdog::poll_interval.count()));
    if (output_pipe.revents != 0) collect_output();
    if (socket.revents != 0) return;
    if (has_exited) throw ChannelError();
    watchdog_.check_limits();
  }
}

void WorkerProcess::collect_output() {
  std::array<char, pipe_capacity_bytes> buffer;
  const ssize_t byte_count = read(output_pipe_.read_end.get(), buffer.data(), buffer.size());
  if (byte_count <= 0) return;
  output_.append(buffer.data(), byte_count);
  if (output_.size() > max_output_bytes) {
    output_.erase(max_output_bytes / 2, output_.size() - max_output_bytes);
  }
  output_tail_.append(buffer.data(), byte_count);
  if (output_tail_.size() > max_output_tail_bytes) {
    output_tail_.erase(0, output_tail_.size() - max_output_tail_bytes);
  }
}

// After any other error the worker is replaced, because a device that ran out of memory may not recover.
void WorkerProcess::throw_received_error() {
  try {
    throw_recorded_error(channel_.receive_value<ErrorRecord>());
  } catch (const UnavailableError&) {
    is_usable_ = true;
    throw;
  } catch (const InputError&) {
    is_usable_ = true;
    throw;
  }
}

void WorkerProcess::throw_exit_status_error() {
  // The socket closes shortly before the process exits. Killing it in between would lose the exit status.
  for (int elapsed_ms = 0; elapsed_ms < exit_timeout_ms && !process_.has_exited(); ++elapsed_ms) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const bool has_exited = process_.has_exited();
  const int status = process_.terminate();
  std::string message = "the kernel crashed: it closed or wrote to a file descriptor that it does not own";
  if (has_exited && WIFEXITED(status) && WEXITSTATUS(status) != closed_socket_exit_status) {
    message = fmt::format("the kernel crashed: it called exit({}) and never returned", WEXITSTATUS(status));
  } else if (has_exited && WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    if (std::ranges::contains(external_signals, signal)) {
      throw SystemError(fmt::format("the kernel's worker was killed externally by {}{}",
                                    format_signal_name(signal),
                                    signal == SIGKILL ? "; the machine may be out of memory" : ""));
    }
    message = "the kernel crashed with signal " + format_signal_name(signal);
  }
  throw_fault_with_output(KernelFault(KernelFault::Kind::crash, message));
}

void WorkerProcess::throw_fault_with_output(const KernelFault& fault) {
  using enum KernelFault::Kind;
  process_.terminate();
  collect_output();
  const bool is_output_relevant = fault.kind == crash || fault.kind == hang || fault.kind == error_status;
  throw KernelFault(fault.kind, fault.what() + (is_output_relevant ? format_output_lines(output_tail_) : ""));
}

}  // namespace plumbline::backends
