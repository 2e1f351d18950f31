#include "backends/worker/fatal_signal_handler.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "backends/worker/channel.hpp"
#include "backends/worker/guarded_buffer.hpp"
#include "support/errors.hpp"

namespace plumbline::backends {
namespace {

int parent_socket = -1;
pid_t worker_pid = 0;

/// An error reply with preallocated storage, because a signal handler must not allocate.
class ErrorReply {
 public:
  explicit ErrorReply(const std::exception& prototype) : record_(make_error_record(prototype)) {
    record_.message.reserve(MessageBuffer::capacity);
  }

  void send_to_parent(const MessageBuffer& message) {
    record_.message.assign(message.get_text());
    serialize(*this, Reply::error);
    serialize(*this, record_);
    send(parent_socket, bytes_.data(), byte_count_, MSG_NOSIGNAL);
  }

  /// Called by serialize().
  void write_bytes(std::span<const std::byte> bytes) {
    std::memcpy(bytes_.data() + byte_count_, bytes.data(), bytes.size());
    byte_count_ += bytes.size();
  }

 private:
  ErrorRecord record_;
  std::array<std::byte, sizeof(Reply) + sizeof(ErrorRecord) + MessageBuffer::capacity> bytes_{};
  std::size_t byte_count_ = 0;
};

struct ErrorReplies {
  ErrorReply crash{KernelFault(KernelFault::Kind::crash, "")};
  ErrorReply out_of_bounds{KernelFault(KernelFault::Kind::out_of_bounds, "")};
  ErrorReply external_signal{SystemError("")};
};

/// Never freed, because a signal may arrive while static objects are destroyed.
ErrorReplies* error_replies = nullptr;

struct MemoryAccess {
  AccessType type = AccessType::unknown;
  bool is_on_stack = false;
};

MemoryAccess decode_memory_access([[maybe_unused]] const siginfo_t& info,
                                  [[maybe_unused]] const void* context) {
#ifdef __x86_64__
  constexpr greg_t write_bit = 2;  // In the error code of a page fault.
  constexpr greg_t page_bytes = 4096;
  constexpr greg_t max_frame_bytes = greg_t{1} << 30U;
  const greg_t* registers = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
  const greg_t stack_offset = reinterpret_cast<greg_t>(info.si_addr) - registers[REG_RSP];
  return {.type = (registers[REG_ERR] & write_bit) != 0 ? AccessType::write : AccessType::read,
          .is_on_stack = stack_offset > -page_bytes && stack_offset < max_frame_bytes};
#else
  return {};
#endif
}

/// The text contains no address, because addresses differ between runs.
const char* describe_crash(const siginfo_t& info, const MemoryAccess& access) {
  constexpr std::uintptr_t null_region_bytes = 1U << 20U;
  if (info.si_signo == SIGABRT) return "it called abort, as a failed assertion or an uncaught exception does";
  if (info.si_code <= 0) return "it raised the signal itself";
  if (info.si_signo == SIGILL) return "an illegal instruction: a trap, or one that this CPU does not support";
  if (info.si_signo == SIGFPE) {
    return info.si_code == FPE_INTDIV ? "an integer division by zero" : "a floating-point trap";
  }
  if (info.si_signo != SIGSEGV) return "a bus error";
  if (info.si_code == SI_KERNEL) {
    return "a segmentation fault at an invalid or misaligned address; buffers are aligned to 8 bytes only";
  }
  if (reinterpret_cast<std::uintptr_t>(info.si_addr) < null_region_bytes) {
    return "a segmentation fault at a null pointer";
  }
  return access.is_on_stack ? "a segmentation fault from a stack overflow" : "a segmentation fault";
}

void handle_fatal_signal(int signal, siginfo_t* info, void* context) {
  // Only one thread sends a reply, and a child that the kernel forked sends none.
  static std::atomic_flag is_reporting;
  if (getpid() != worker_pid) _exit(128 + signal);
  while (is_reporting.test_and_set()) pause();

  const MemoryAccess access = decode_memory_access(*info, context);
  const bool is_sent_by_process = info->si_code <= 0;
  const GuardedBuffer* buffer =
      signal == SIGSEGV && !is_sent_by_process ? GuardedBuffer::find_by_address(info->si_addr) : nullptr;
  if (buffer != nullptr) {
    error_replies->out_of_bounds.send_to_parent(buffer->describe_access(info->si_addr, access.type));
  } else if (is_sent_by_process && info->si_pid != worker_pid) {
    error_replies->external_signal.send_to_parent(
        MessageBuffer("the kernel's worker was killed externally by SIG{}", sigabbrev_np(signal)));
  } else {
    error_replies->crash.send_to_parent(MessageBuffer("the kernel crashed with signal SIG{}: {}",
                                                      sigabbrev_np(signal), describe_crash(*info, access)));
  }
  _exit(128 + signal);
}

}  // namespace

void install_fatal_signal_handler(int socket) {
  parent_socket = socket;
  worker_pid = getpid();
  error_replies = new ErrorReplies;
  // The handler needs its own stack to report a stack overflow.
  static std::array<char, 1U << 17U> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = handle_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace plumbline::backends
