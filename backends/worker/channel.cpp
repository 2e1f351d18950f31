#include "backends/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace plumbline::backends {
namespace {

constexpr std::size_t buffer_bytes = 65536;

}  // namespace

Channel::Channel(int socket, std::function<void(short)> wait_for_socket)
    : socket_(socket), wait_for_socket_(std::move(wait_for_socket)), receive_buffer_(buffer_bytes) {}

std::size_t Channel::read_size() {
  const auto element_count = receive_value<std::size_t>();
  if (element_count > max_element_count_) throw ChannelError();
  return element_count;
}

void Channel::write_bytes(std::span<const std::byte> bytes) {
  if (bytes.size() < buffer_bytes) {
    send_buffer_.insert(send_buffer_.end(), bytes.begin(), bytes.end());
    return;
  }
  flush_send_buffer();
  send_bytes(bytes);
}

void Channel::flush_send_buffer() {
  send_bytes(send_buffer_);
  send_buffer_.clear();
}

void Channel::send_bytes(std::span<const std::byte> bytes) {
  const int flags = MSG_NOSIGNAL | (wait_for_socket_ ? MSG_DONTWAIT : 0);
  while (!bytes.empty()) {
    const ssize_t byte_count = send(socket_, bytes.data(), bytes.size(), flags);
    if (byte_count >= 0) {
      bytes = bytes.subspan(byte_count);
    } else if (errno == EAGAIN && wait_for_socket_) {
      wait_for_socket_(POLLOUT);
    } else if (errno != EINTR) {
      throw ChannelError();
    }
  }
}

void Channel::read_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (unread_bytes_.empty() && bytes.size() >= buffer_bytes) {
      bytes = bytes.subspan(receive_available_bytes(bytes));
      continue;
    }
    if (unread_bytes_.empty()) {
      unread_bytes_ = std::span(receive_buffer_).first(receive_available_bytes(receive_buffer_));
    }
    const std::size_t byte_count = std::min(bytes.size(), unread_bytes_.size());
    std::ranges::copy(unread_bytes_.first(byte_count), bytes.begin());
    bytes = bytes.subspan(byte_count);
    unread_bytes_ = unread_bytes_.subspan(byte_count);
  }
}

std::size_t Channel::receive_available_bytes(std::span<std::byte> destination) {
  const int flags = wait_for_socket_ ? MSG_DONTWAIT : 0;
  while (true) {
    if (wait_for_socket_) wait_for_socket_(POLLIN);
    const ssize_t byte_count = recv(socket_, destination.data(), destination.size(), flags);
    if (byte_count > 0) return byte_count;
    if (byte_count == 0 || (errno != EINTR && errno != EAGAIN)) throw ChannelError();
  }
}

}  // namespace plumbline::backends
