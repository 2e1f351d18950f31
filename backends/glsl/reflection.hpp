#pragma once

#include <epoxy/gl.h>

#include <optional>
#include <string>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/device/vector_type.hpp"

// Program interface queries for a linked shader.
namespace plumbline::backends::glsl {

/// A uniform, or a member of an interface block.
struct ShaderVariable {
  std::string name;  ///< Without a trailing "[0]".
  GLenum gl_type = 0;
  std::optional<device::VectorType> type;  ///< Empty for matrices and opaque types.
  std::size_t element_count = 1;           ///< 0 for an unsized array.
  std::size_t offset = 0;
  std::size_t array_stride =
      0;  ///< Of the top-level array that is or contains the variable; 0 if there is none.
  GLint location = -1;
};

struct InterfaceBlock {
  std::string name;
  GLenum target = GL_SHADER_STORAGE_BUFFER;  ///< Or GL_UNIFORM_BUFFER.
  GLuint index = 0;
  std::size_t declared_binding = 0;
  std::size_t size = 0;
  std::vector<ShaderVariable> members;  ///< Sorted by offset.

  bool is_uniform_block() const { return target == GL_UNIFORM_BUFFER; }
};

std::vector<InterfaceBlock> query_blocks(GLuint program);

/// The uniforms that are not members of a block.
std::vector<ShaderVariable> query_uniforms(GLuint program);

device::Extent query_group_size(GLuint program);

/// Whether the source initializes the uniform with a nonzero value.
bool has_initial_value(GLuint program, const ShaderVariable& uniform);

/// `value` contains all elements of the uniform, without padding.
void set_uniform(GLuint program, const ShaderVariable& uniform, const device::Bytes& value);

}  // namespace plumbline::backends::glsl
