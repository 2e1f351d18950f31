#include "backends/glsl/gl_objects.hpp"

#include <fmt/core.h>

namespace plumbline::backends::glsl {

void check_gl_error(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw DeviceLimitError("the buffers do not fit in device memory");
  if (error == GL_CONTEXT_LOST) {
    throw KernelFault(KernelFault::Kind::crash, "the device was reset while it ran the shader");
  }
  if (error != GL_NO_ERROR)
    throw SystemError(fmt::format("OpenGL reported error {:#x} while {}", error, action));
}

DeviceLimits::DeviceLimits() {
  for (GLuint axis = 0; axis < max_group_counts.size(); ++axis) {
    glGetInteger64i_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &max_group_counts[axis]);
  }
  glGetInteger64v(GL_MAX_UNIFORM_BLOCK_SIZE, &max_uniform_block_bytes);
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_storage_block_bytes);
}

void Buffer::reserve(std::size_t size) {
  if (size <= capacity_) return;
  capacity_ = 0;
  glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
  glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_DYNAMIC_COPY);
  check_gl_error("allocating a buffer");
  capacity_ = size;
}

void Buffer::write_bytes(std::size_t offset, std::span<const std::byte> bytes) const {
  glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
  glBufferSubData(GL_COPY_WRITE_BUFFER, offset, bytes.size(), bytes.data());
}

// On a direct read of any size, NVIDIA's driver would migrate the whole buffer to host memory.
void Buffer::read_bytes(std::size_t offset, std::span<std::byte> bytes) const {
  glBindBuffer(GL_COPY_READ_BUFFER, id_);
  glBindBuffer(GL_COPY_WRITE_BUFFER, staging_id_);
  if (bytes.size() > staging_capacity_) {
    staging_capacity_ = 0;
    glBufferData(GL_COPY_WRITE_BUFFER, bytes.size(), nullptr, GL_STREAM_READ);
    check_gl_error("allocating a staging buffer");
    staging_capacity_ = bytes.size();
  }
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, bytes.size());
  glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes.size(), bytes.data());
  check_gl_error("reading a buffer");
}

void Buffer::fill_range(std::size_t offset, std::size_t size, std::uint32_t word) const {
  glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
  glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, offset, size, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void BufferTexture::bind_region(GLuint unit, const Buffer& buffer, const device::Region& region) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, id_);
  glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer.get_id(), region.offset, region.size);
  glBindImageTexture(unit, id_, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
}

DeviceTimer::DeviceTimer(DeviceClass device_class) : is_gpu_(device_class == DeviceClass::gpu) {
  glGenQueries(query_ids_.size(), query_ids_.data());
}

void DeviceTimer::record_start() {
  if (start_time_) return;
  start_time_ = std::chrono::steady_clock::now();
  if (is_gpu_) glQueryCounter(query_ids_[0], GL_TIMESTAMP);
}

double DeviceTimer::measure_elapsed_seconds() {
  if (!start_time_) return 0;
  if (!is_gpu_) {
    glFinish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - *start_time_).count();
  }
  // Reading this query blocks until all earlier commands are complete.
  glQueryCounter(query_ids_[1], GL_TIMESTAMP);
  std::array<GLuint64, 2> nanoseconds{};
  for (std::size_t index = 0; index < query_ids_.size(); ++index) {
    glGetQueryObjectui64v(query_ids_[index], GL_QUERY_RESULT, &nanoseconds[index]);
  }
  return 1e-9 * static_cast<double>(nanoseconds[1] - nanoseconds[0]);
}

Shader::Shader(const std::string& source_text, const device::JoinedSource& source) {
  const char* const source_pointer = source_text.c_str();
  id_ = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source_pointer);
  GLint link_status = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &link_status);
  if (link_status == GL_TRUE) return;
  std::string log(std::size_t{1} << 16U, '\0');
  GLsizei log_length = 0;
  glGetProgramInfoLog(id_, log.size(), &log_length, log.data());
  glDeleteProgram(id_);
  log.resize(log_length);
  log.erase(log.find_last_not_of('\n') + 1);
  // Mesa and AMD print 0:LINE, and NVIDIA prints 0(LINE).
  const Regex line_reference(R"(\b0[:(]([0-9]+)\)?)");
  throw InputError(fmt::format("the shader in {} does not compile:\n{}", source.get_main_file(),
                               source.map_line_references(log, line_reference)));
}

}  // namespace plumbline::backends::glsl
