#pragma once

#include <string>

#include "backends/worker/channel.hpp"
#include "backends/worker/client.hpp"
#include "backends/worker/watchdog.hpp"
#include "support/subprocess.hpp"

namespace plumbline::backends {

/// The parent's handle of one worker. The destructor kills the worker's process group.
class WorkerProcess {
 public:
  /// The worker's standard output and error are appended to `output`. Throws MissingDependencyError if the
  /// back end was not built or its driver library is not installed, and SystemError for any other failure to
  /// start.
  WorkerProcess(BackendKind kind, const WorkerOptions& options, std::string& output);

  /// Sends a request and waits for its result. Rethrows the worker's exception, or throws one that describes
  /// how the worker terminated. After any exception, check is_usable().
  template <class Result, class... Arguments>
  Result call_worker(const ResourceLimits& limits, Request request, const Arguments&... arguments) {
    try {
      begin_call(limits);
      send_request(request, arguments...);
      wait_for_reply(Reply::result);
      auto result = channel_.receive_value<Result>();
      is_usable_ = true;
      return result;
    } catch (const ChannelError&) {
      throw_exit_status_error();
    } catch (const KernelFault& fault) {
      throw_fault_with_output(fault);
    }
  }

  bool is_usable() const { return is_usable_; }

  /// Reads the worker's pending output without blocking.
  void collect_output();

 private:
  struct SocketPair {
    SocketPair();

    FileDescriptor parent_end;
    FileDescriptor worker_end;
  };

  template <class... Values>
  void send_request(const Values&... values) {
    try {
      channel_.send_message(values...);
    } catch (const ChannelError&) {
      return;  // The worker terminated between calls. Its error reply may still be readable.
    }
  }

  void begin_call(const ResourceLimits& limits);
  void wait_for_reply(Reply expected_reply);
  void wait_for_socket(short events);
  [[noreturn]] void throw_received_error();
  [[noreturn]] void throw_exit_status_error();
  [[noreturn]] void throw_fault_with_output(const KernelFault& fault);

  SocketPair sockets_;
  Pipe output_pipe_;
  Process process_;
  Channel channel_;
  Watchdog watchdog_;
  std::string& output_;
  std::string output_tail_;  ///< The last bytes that the worker printed during the current call.
  bool is_usable_ = false;
};

}  // namespace plumbline::backends
