#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "support/serialization.hpp"

// The protocol between a worker and its parent. Both come from one build, so values are sent in their native
// representation.
namespace plumbline::backends {

/// The file descriptor of the socket in a newly started worker.
inline constexpr int worker_socket_descriptor = 3;

/// A worker's exit status if the kernel has closed the socket.
inline constexpr int closed_socket_exit_status = 213;

/// The first value of a message from the parent. The arguments follow it.
enum class Request : std::uint32_t {
  list_devices,
  open_kernel,
  compute_forces,
  advance_state,
  run_sanitizer
};

/// The first value of a message from the worker. The values are large, so that a kernel's accidental write to
/// the socket is unlikely to be a valid reply.
enum class Reply : std::uint64_t {
  started = 0x706c756d626c0001,
  result,  ///< Followed by the request's result.
  error,   ///< Followed by an ErrorRecord.
  pause_watchdog,
  resume_watchdog,
};

/// The peer has closed the socket or sent invalid data.
struct ChannelError : std::runtime_error {
  ChannelError() : std::runtime_error("the connection to the worker was closed or carried invalid data") {}
};

/// Serializes values over a stream socket. Small values are buffered, so a small message costs one system
/// call. Large arrays are sent from, and received into, their own storage without a copy.
class Channel {
 public:
  /// If `wait_for_socket` is set, the channel calls it with POLLIN or POLLOUT instead of blocking.
  explicit Channel(int socket, std::function<void(short)> wait_for_socket = {});

  template <class... Values>
  void send_message(const Values&... values) {
    (serialize(*this, values), ...);
    flush_send_buffer();
  }

  template <class Value>
  Value receive_value() {
    Value value;
    deserialize(*this, value);
    return value;
  }

  /// Receiving a longer string or vector throws ChannelError.
  void set_max_element_count(std::size_t count) { max_element_count_ = count; }

  // The interface that serialize() and deserialize() require.
  void write_bytes(std::span<const std::byte> bytes);
  void read_bytes(std::span<std::byte> bytes);
  std::size_t read_size();

 private:
  void flush_send_buffer();
  void send_bytes(std::span<const std::byte> bytes);

  /// Waits for at least one byte, and returns the number received.
  std::size_t receive_available_bytes(std::span<std::byte> destination);

  int socket_;
  std::function<void(short)> wait_for_socket_;
  std::size_t max_element_count_ = SIZE_MAX;
  std::vector<std::byte> send_buffer_;
  std::vector<std::byte> receive_buffer_;
  std::span<const std::byte> unread_bytes_;  ///< A part of receive_buffer_.
};

}  // namespace plumbline::backends
