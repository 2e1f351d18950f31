#pragma once

#include <epoxy/gl.h>

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string_view>

#include "backends/device/joined_source.hpp"

// Owning wrappers of OpenGL objects. The context in which an object was created must be current when it is
// used.
namespace plumbline::backends::glsl {

/// Throws if OpenGL has recorded an error: DeviceLimitError if it is out of memory, KernelFault if the
/// context was lost, and otherwise SystemError. `action` is a gerund phrase for the message.
void check_gl_error(std::string_view action);

/// The constructor queries the limits once, because each query synchronizes a multithreaded driver.
struct DeviceLimits {
  DeviceLimits();

  std::array<GLint64, 3> max_group_counts{};
  GLint64 max_uniform_block_bytes = 0;
  GLint64 max_storage_block_bytes = 0;
};

class Buffer {
 public:
  Buffer() {
    glGenBuffers(1, &id_);
    glGenBuffers(1, &staging_id_);
  }
  ~Buffer() {
    glDeleteBuffers(1, &id_);
    glDeleteBuffers(1, &staging_id_);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  GLuint get_id() const { return id_; }

  /// Discards the contents if the buffer grows.
  void reserve(std::size_t size);

  void write_bytes(std::size_t offset, std::span<const std::byte> bytes) const;
  void read_bytes(std::size_t offset, std::span<std::byte> bytes) const;
  void fill_range(std::size_t offset, std::size_t size, std::uint32_t word) const;

 private:
  GLuint id_ = 0;
  std::size_t capacity_ = 0;
  GLuint staging_id_ = 0;  ///< The staging buffer of read_bytes.
  mutable std::size_t staging_capacity_ = 0;
};

/// A view of a buffer range as RGBA32F texels.
class BufferTexture {
 public:
  BufferTexture() { glGenTextures(1, &id_); }
  ~BufferTexture() { glDeleteTextures(1, &id_); }
  BufferTexture(const BufferTexture&) = delete;
  BufferTexture& operator=(const BufferTexture&) = delete;

  /// Binds `region` to both the texture unit and the image unit with index `unit`.
  void bind_region(GLuint unit, const Buffer& buffer, const device::Region& region) const;

 private:
  GLuint id_ = 0;
};

/// Measures device time with timestamp queries on a GPU, and with the host's clock on a software renderer.
class DeviceTimer {
 public:
  explicit DeviceTimer(DeviceClass device_class);
  ~DeviceTimer() { glDeleteQueries(query_ids_.size(), query_ids_.data()); }
  DeviceTimer(const DeviceTimer&) = delete;
  DeviceTimer& operator=(const DeviceTimer&) = delete;

  void reset() { start_time_.reset(); }

  /// Only the first call after a reset has an effect.
  void record_start();

  /// Waits for the device. Returns 0 if no start was recorded.
  double measure_elapsed_seconds();

 private:
  bool is_gpu_;
  std::array<GLuint, 2> query_ids_{};  ///< The timestamp queries for the start and the end.
  std::optional<std::chrono::steady_clock::time_point> start_time_;
};

/// A linked program with one compute shader.
class Shader {
 public:
  /// Throws InputError with the compiler's diagnostics, whose line numbers are mapped through `source`.
  Shader(const std::string& source_text, const device::JoinedSource& source);
  ~Shader() { glDeleteProgram(id_); }
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;

  GLuint get_id() const { return id_; }

 private:
  GLuint id_;
};

}  // namespace plumbline::backends::glsl
