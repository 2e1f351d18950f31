#include "backends/worker/server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "backends/toolchain/compile.hpp"
#include "backends/toolchain/temporary_directory.hpp"
#include "backends/worker/channel.hpp"
#include "backends/worker/fatal_signal_handler.hpp"
#include "backends/worker/prebuild_command.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::backends {
namespace {

constexpr std::size_t max_error_message_bytes = 65536;

/// Null except on the thread that serves requests.
thread_local Channel* parent_channel = nullptr;
thread_local int pause_depth = 0;

class Server {
 public:
  Server(Channel& channel, const Backend& backend) : channel_(channel), backend_(backend) {}

  void serve_request() {
    try {
      dispatch_request(channel_.receive_value<Request>());
    } catch (const ChannelError&) {
      throw;
    } catch (const std::bad_alloc&) {
      send_error(DeviceLimitError("the worker ran out of memory"));
    } catch (const std::exception& error) {
      send_error(error);
    }
  }

 private:
  void dispatch_request(Request request) {
    if (request == Request::list_devices) return send_result(backend_.list_devices());
    if (request == Request::open_kernel) return handle_open_request();
    deserialize(channel_, problem_);
    if (request == Request::compute_forces) {
      return send_timed_result([&] { return kernel_->compute_forces(problem_); });
    }
    if (request == Request::advance_state) {
      const auto step_parameters = channel_.receive_value<StepParameters>();
      return send_timed_result([&] { return kernel_->advance_state(problem_, step_parameters); });
    }
    const auto dt = channel_.receive_value<double>();
    const auto thorough = channel_.receive_value<bool>();
    send_result(kernel_->run_sanitizer(problem_, dt, thorough));
  }

  void handle_open_request() {
    const auto manifest_path = channel_.receive_value<std::string>();
    const auto manifest_text = channel_.receive_value<std::string>();
    // The parent may have modified the contract and the library after parsing the manifest.
    const auto contract = channel_.receive_value<Contract>();
    const auto library = channel_.receive_value<std::string>();
    session_ = channel_.receive_value<WorkerSession>();
    manifest_ = parse_manifest(manifest_text, manifest_path);
    manifest_->contract = contract;
    if (!library.empty()) manifest_->library = library;
    set_thread_limit(session_.thread_count);
    kernel_ = backend_.open_kernel(*manifest_, session_);
    send_result(kernel_->get_info());
  }

  /// Sets timing.seconds to the call's duration, unless the back end has measured it.
  template <class Call>
  void send_timed_result(const Call& call_kernel) {
    const auto start_time = std::chrono::steady_clock::now();
    auto result = call_kernel();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
    if (result.timing.seconds == 0) result.timing.seconds = elapsed.count();
    send_result(result);
  }

  template <class Result>
  void send_result(const Result& result) {
    std::fflush(stdout);
    channel_.send_message(Reply::result, result);
  }

  void send_error(const std::exception& error) {
    std::fflush(stdout);
    ErrorRecord record = make_error_record(error);
    record.message = record.message.substr(0, max_error_message_bytes);
    channel_.send_message(Reply::error, record);
  }

  Channel& channel_;
  const Backend& backend_;
  std::optional<Manifest> manifest_;
  WorkerSession session_;
  Problem problem_;  ///< A member, so that consecutive requests reuse its storage.
  std::unique_ptr<Kernel> kernel_;
};

/// Starts a thread that kills the worker's process group when the parent's end of `socket` closes.
/// PR_SET_PDEATHSIG would fire when the spawning thread exits, and would not kill a compiler or a forked
/// child.
void start_parent_monitor(int socket) {
  std::thread([socket] {
    pollfd descriptor{socket, POLLRDHUP, 0};
    while (poll(&descriptor, 1, -1) <= 0) {
    }
    if ((descriptor.revents & POLLNVAL) != 0) return;
    TemporaryBuildDirectory::remove_all_before_exit();
    kill(0, SIGKILL);
  }).detach();
}

/// Prepares the process for running a faulty kernel, and returns the descriptor of the parent's socket.
int set_up_process() {
  // Kernels and their libraries may assume that low descriptors are free.
  static const int socket = fcntl(worker_socket_descriptor, F_DUPFD_CLOEXEC, 100);
  close(worker_socket_descriptor);
  // If the kernel forks and the child returns too, the child must not send a second reply.
  pthread_atfork(nullptr, nullptr, [] { close(socket); });
  start_parent_monitor(socket);
  install_fatal_signal_handler(socket);
  const rlimit core_file_limit{};
  setrlimit(RLIMIT_CORE, &core_file_limit);
  // Makes this process the first choice of Linux's OOM killer.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return socket;
}

[[noreturn]] void run_request_loop(const Backend& backend) {
  const int socket = set_up_process();
  Channel channel(socket);
  parent_channel = &channel;
  const ScopedCompileHandler compile_handler([](const CompileJob& job) {
    const WatchdogPause pause;
    return find_or_build_library(job);
  });
  Server server(channel, backend);
  try {
    channel.send_message(Reply::started);
    while (true) server.serve_request();
  } catch (const ChannelError&) {
    const bool is_closed_by_parent = fcntl(socket, F_GETFD) >= 0;
    if (is_closed_by_parent) kill(0, SIGKILL);
    _exit(closed_socket_exit_status);
  }
}

bool is_socket(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

}  // namespace

int run_worker(int argc, char** argv, const Backend& backend) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  try {
    if (command == "serve" && argc == 2 && is_socket(worker_socket_descriptor)) run_request_loop(backend);
    if (command != "prebuild") throw InputError("this program is a worker that only plumbline can start");
    run_prebuild_command(std::span(argv, argc), backend.compile_variants);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}

KernelInfo make_kernel_info(const Manifest& manifest) {
  return {.name = manifest.name,
          .kind = std::string(get_enum_name(manifest.kind)),
          .contract = manifest.contract};
}

WatchdogPause::WatchdogPause() {
  if (parent_channel != nullptr && pause_depth++ == 0) parent_channel->send_message(Reply::pause_watchdog);
}

WatchdogPause::~WatchdogPause() {
  try {
    if (parent_channel != nullptr && --pause_depth == 0) parent_channel->send_message(Reply::resume_watchdog);
  } catch (const ChannelError&) {
    parent_channel = nullptr;
  }
}

}  // namespace plumbline::backends
