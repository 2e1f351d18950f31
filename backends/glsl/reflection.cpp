#include "backends/glsl/reflection.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace plumbline::backends::glsl {
namespace {

using device::Scalar;

std::optional<device::VectorType> convert_gl_type(GLenum gl_type) {
  constexpr std::array<std::pair<Scalar, std::array<GLenum, 4>>, 5> gl_types_by_scalar{{
      {Scalar::f32, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
      {Scalar::f64, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}},
      {Scalar::i32, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
      {Scalar::u32, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
      {Scalar::u32, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
  }};
  for (const auto& [scalar, gl_types] : gl_types_by_scalar) {
    const std::size_t index = std::ranges::find(gl_types, gl_type) - gl_types.begin();
    if (index < gl_types.size()) return device::VectorType{.scalar = scalar, .component_count = index + 1};
  }
  return std::nullopt;
}

/// An active resource of a program interface.
struct Resource {
  GLuint program;
  GLenum program_interface;
  GLuint index;

  GLint query_property(GLenum property) const {
    GLint value = 0;
    glGetProgramResourceiv(program, program_interface, index, 1, &property, 1, nullptr, &value);
    return value;
  }

  /// Returns 0 instead of the -1 that OpenGL returns for a property that does not apply.
  std::size_t query_size(GLenum property) const { return std::max(query_property(property), 0); }

  std::string query_name() const {
    std::string name(query_size(GL_NAME_LENGTH), '\0');
    GLsizei length = 0;
    glGetProgramResourceName(program, program_interface, index, name.size(), &length, name.data());
    name.resize(length);
    return name;
  }
};

std::vector<Resource> list_resources(GLuint program, GLenum program_interface) {
  GLint resource_count = 0;
  glGetProgramInterfaceiv(program, program_interface, GL_ACTIVE_RESOURCES, &resource_count);
  std::vector<Resource> resources;
  resources.reserve(resource_count);
  for (GLuint index = 0; std::cmp_less(index, resource_count); ++index) {
    resources.push_back({program, program_interface, index});
  }
  return resources;
}

ShaderVariable query_variable(const Resource& resource) {
  ShaderVariable variable{.name = resource.query_name(),
                          .gl_type = static_cast<GLenum>(resource.query_property(GL_TYPE)),
                          .element_count = resource.query_size(GL_ARRAY_SIZE),
                          .offset = resource.query_size(GL_OFFSET),
                          .array_stride = resource.query_size(GL_ARRAY_STRIDE)};
  variable.type = convert_gl_type(variable.gl_type);
  if (variable.name.ends_with("[0]")) variable.name.erase(variable.name.rfind('['));
  if (resource.program_interface == GL_UNIFORM) {
    variable.location = resource.query_property(GL_LOCATION);
  } else if (const std::size_t top_level_stride = resource.query_size(GL_TOP_LEVEL_ARRAY_STRIDE)) {
    variable.array_stride = top_level_stride;
  }
  return variable;
}

std::vector<InterfaceBlock> query_target_blocks(GLuint program, GLenum target) {
  const bool is_storage = target == GL_SHADER_STORAGE_BUFFER;
  std::vector<InterfaceBlock> blocks;
  for (const Resource& block :
       list_resources(program, is_storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK)) {
    blocks.push_back({.name = block.query_name(),
                      .target = target,
                      .index = block.index,
                      .declared_binding = block.query_size(GL_BUFFER_BINDING),
                      .size = block.query_size(GL_BUFFER_DATA_SIZE)});
  }
  for (const Resource& member : list_resources(program, is_storage ? GL_BUFFER_VARIABLE : GL_UNIFORM)) {
    const GLint block_index = member.query_property(GL_BLOCK_INDEX);
    if (block_index >= 0) blocks[block_index].members.push_back(query_variable(member));
  }
  for (InterfaceBlock& block : blocks) std::ranges::sort(block.members, {}, &ShaderVariable::offset);
  return blocks;
}

}  // namespace

std::vector<InterfaceBlock> query_blocks(GLuint program) {
  std::vector<InterfaceBlock> blocks = query_target_blocks(program, GL_SHADER_STORAGE_BUFFER);
  blocks.append_range(query_target_blocks(program, GL_UNIFORM_BUFFER));
  return blocks;
}

std::vector<ShaderVariable> query_uniforms(GLuint program) {
  std::vector<ShaderVariable> uniforms;
  for (const Resource& uniform : list_resources(program, GL_UNIFORM)) {
    if (uniform.query_property(GL_BLOCK_INDEX) < 0 && !uniform.query_name().starts_with("gl_")) {
      uniforms.push_back(query_variable(uniform));
    }
  }
  return uniforms;
}

device::Extent query_group_size(GLuint program) {
  std::array<GLint, 3> gl_size{};
  glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, gl_size.data());
  device::Extent group_size{};
  std::ranges::copy(gl_size, group_size.begin());
  return group_size;
}

bool has_initial_value(GLuint program, const ShaderVariable& uniform) {
  std::array<GLfloat, 16> value{};
  glGetUniformfv(program, uniform.location, value.data());
  return value != decltype(value){};
}

void set_uniform(GLuint program, const ShaderVariable& uniform, const device::Bytes& value) {
  const auto call_setter = [&]<class Number>(Number, auto... setters) {
    std::array{setters...}[uniform.type->component_count - 1](
        program, uniform.location, uniform.element_count, reinterpret_cast<const Number*>(value.data()));
  };
  switch (uniform.type->scalar) {
    case Scalar::f32:
      return call_setter(GLfloat{}, glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv,
                         glProgramUniform4fv);
    case Scalar::f64:
      return call_setter(GLdouble{}, glProgramUniform1dv, glProgramUniform2dv, glProgramUniform3dv,
                         glProgramUniform4dv);
    case Scalar::i32:
      return call_setter(GLint{}, glProgramUniform1iv, glProgramUniform2iv, glProgramUniform3iv,
                         glProgramUniform4iv);
    default:
      return call_setter(GLuint{}, glProgramUniform1uiv, glProgramUniform2uiv, glProgramUniform3uiv,
                         glProgramUniform4uiv);
  }
}

}  // namespace plumbline::backends::glsl
