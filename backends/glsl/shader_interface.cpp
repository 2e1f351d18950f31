#include "backends/glsl/shader_interface.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/glsl/instrumentation.hpp"

namespace plumbline::backends::glsl {
namespace {

using device::KernelParameter;

std::string get_unqualified_name(const std::string& name) { return name.substr(name.rfind('.') + 1); }

/// Returns "Block.bodies" for the member "Block.bodies[0].position".
std::string get_array_name(const ShaderVariable& member) {
  return member.name.substr(0, member.name.find('['));
}

KernelParameter make_value_parameter(const ShaderVariable& variable, std::string name) {
  if (!variable.type) {
    throw UnsupportedFeatureError(
        fmt::format("the shader uses '{}', whose type is not supported in manifests", variable.name));
  }
  return {.name = std::move(name),
          .scalar = variable.type->scalar,
          .size = get_scalar_size(variable.type->scalar) * variable.type->component_count *
                  variable.element_count};
}

KernelParameter make_buffer_parameter(const InterfaceBlock& block, std::string name) {
  KernelParameter parameter{.kind = KernelParameter::Kind::buffer,
                            .name = std::move(name),
                            .type_name = block.is_uniform_block() ? "uniform" : "buffer"};
  if (block.members.empty()) return parameter;
  const ShaderVariable& last_member = block.members.back();
  parameter.size = last_member.array_stride;
  const auto has_same_scalar_type = [&](const ShaderVariable& member) {
    return member.type && member.type->scalar == last_member.type->scalar;
  };
  if (last_member.type && std::ranges::all_of(block.members, has_same_scalar_type)) {
    parameter.scalar = last_member.type->scalar;
  }
  return parameter;
}

}  // namespace

ShaderInterface::ShaderInterface(GLuint program, std::vector<std::string> parameter_names,
                                 const TokenSequence& tokens)
    : program_(program), parameter_names_(std::move(parameter_names)), blocks_(query_blocks(program)) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    ++token_counts_[tokens[index]];
    calls_length_method_ |= tokens[index] == "." && tokens[index + 1] == "length";
  }
  signature_.fixed_group_size = query_group_size(program);
  signature_.arguments.emplace();
  const auto is_member_referenced = [this](const ShaderVariable& member) {
    return is_referenced(get_array_name(member));
  };
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const InterfaceBlock& block = blocks_[index];
    // Declared binding points may be missing, duplicated or above the device's limit, so they are reassigned.
    (block.is_uniform_block() ? glUniformBlockBinding : glShaderStorageBlockBinding)(program, block.index,
                                                                                     block.index);
    if (block.name != control_block_name && std::ranges::any_of(block.members, is_member_referenced))
      add_block(index);
  }
  signature_.arguments->push_back({.kind = KernelParameter::Kind::unused});
  for (const ShaderVariable& uniform : query_uniforms(program)) add_uniform(uniform);
  check_gl_error("querying the shader's interface");
}

/// The driver qualifies a member with the block's name and the source with the instance's name, so the
/// qualifier is ignored if there is no exact match.
std::optional<std::string> ShaderInterface::find_parameter_name(const std::string& name) const {
  auto match = std::ranges::find(parameter_names_, name);
  if (match == parameter_names_.end()) {
    match = std::ranges::find(parameter_names_, get_unqualified_name(name), get_unqualified_name);
  }
  return match == parameter_names_.end() ? std::nullopt : std::optional(*match);
}

/// A name that occurs only in its declaration need not be set. The driver's queries cannot determine this:
/// drivers report all blocks and members as active, and Mesa 22 reports no block as referenced.
bool ShaderInterface::is_referenced(const std::string& name) const {
  const auto entry = token_counts_.find(get_unqualified_name(name));
  return entry == token_counts_.end() || entry->second > 1;
}

void ShaderInterface::add_block(std::size_t block_index) {
  const InterfaceBlock& block = blocks_[block_index];
  const bool has_array = !block.members.empty() && block.members.back().array_stride != 0;
  std::optional<std::string> name = find_parameter_name(block.name);
  if (!name && has_array && !block.is_uniform_block())
    name = find_parameter_name(get_array_name(block.members.back()));
  const bool has_named_member = std::ranges::any_of(block.members, [&](const ShaderVariable& member) {
    return find_parameter_name(member.name).has_value();
  });
  if (!name && (block.is_uniform_block() || (has_named_member && !has_array)))
    return add_parameter_block(block_index);
  if (!name && has_named_member) {
    throw InputError(fmt::format(
        "block '{}' contains an array, so its other members cannot be set in [parameters]; list them "
        "in the buffer's `values`",
        block.name));
  }
  if (name || !token_counts_.contains("binding")) {
    signature_.symbols.push_back(make_buffer_parameter(block, name.value_or(block.name)));
    symbol_targets_.push_back({.kind = SymbolTarget::Kind::block, .index = block_index});
    return;
  }
  std::vector<KernelParameter>& parameters = *signature_.arguments;
  parameters.resize(std::max(parameters.size(), block.declared_binding + 1),
                    {.kind = KernelParameter::Kind::unused});
  parameters[block.declared_binding] = make_buffer_parameter(block, block.name);
  positional_block_indices_.push_back(block_index);
}

void ShaderInterface::add_parameter_block(std::size_t block_index) {
  ParameterBlock& parameter_block = parameter_blocks_.emplace_back();
  parameter_block.block_index = block_index;
  parameter_block.contents.resize(blocks_[block_index].size);
  parameter_block.buffer.reserve(parameter_block.contents.size());
  for (const ShaderVariable& member : blocks_[block_index].members) {
    const std::optional<std::string> name = find_parameter_name(member.name);
    if (!name && !is_referenced(member.name)) continue;
    signature_.symbols.push_back(make_value_parameter(member, name.value_or(member.name)));
    symbol_targets_.push_back(
        {.kind = SymbolTarget::Kind::member, .index = parameter_blocks_.size() - 1, .variable = member});
  }
}

void ShaderInterface::add_uniform(const ShaderVariable& uniform) {
  const std::string name = find_parameter_name(uniform.name).value_or(uniform.name);
  if (uniform.gl_type == GL_IMAGE_BUFFER || uniform.gl_type == GL_SAMPLER_BUFFER) {
    glProgramUniform1i(program_, uniform.location, textures_.size());
    signature_.symbols.push_back({.kind = KernelParameter::Kind::buffer,
                                  .name = name,
                                  .scalar = device::Scalar::f32,
                                  .size = 4 * sizeof(float)});
    symbol_targets_.push_back({.kind = SymbolTarget::Kind::texture, .index = textures_.size()});
    textures_.emplace_back();
  } else {
    KernelParameter& parameter = signature_.symbols.emplace_back(make_value_parameter(uniform, name));
    parameter.is_optional = has_initial_value(program_, uniform);
    symbol_targets_.push_back({.kind = SymbolTarget::Kind::uniform, .variable = uniform});
  }
}

/// Drivers discard accesses outside the bound range, so the range includes the guard band, unless that would
/// change the result of an array's length() method.
void ShaderInterface::bind_block(const InterfaceBlock& block, const device::Argument& argument,
                                 const Buffer& memory, const DeviceLimits& limits) const {
  if (argument.kind == KernelParameter::Kind::unused) return glBindBufferBase(block.target, block.index, 0);
  const device::Region& region = argument.region;
  const std::size_t max_bytes =
      block.is_uniform_block() ? limits.max_uniform_block_bytes : limits.max_storage_block_bytes;
  if (region.size > max_bytes) {
    throw DeviceLimitError(fmt::format("buffer '{}' has {} bytes; the device's limit for a block is {}",
                                       region.name, region.size, max_bytes));
  }
  const std::size_t size =
      calls_length_method_ ? region.size : std::min(region.size + region.guard_bytes, max_bytes);
  glBindBufferRange(block.target, block.index, memory.get_id(), region.offset, size);
}

void ShaderInterface::set_member(const SymbolTarget& target, const device::Bytes& value) {
  const ShaderVariable& member = target.variable;
  device::Bytes& contents = parameter_blocks_[target.index].contents;
  const std::size_t element_size = value.size() / member.element_count;
  for (std::size_t index = 0; index < member.element_count; ++index) {
    std::copy_n(&value[index * element_size], element_size,
                &contents[member.offset + index * member.array_stride]);
  }
}

void ShaderInterface::bind_arguments(const device::Launch& launch, const Buffer& memory,
                                     const DeviceLimits& limits) {
  using Kind = SymbolTarget::Kind;
  glUseProgram(program_);
  for (const std::size_t block_index : positional_block_indices_) {
    const InterfaceBlock& block = blocks_[block_index];
    bind_block(block, launch.arguments[block.declared_binding], memory, limits);
  }
  for (std::size_t index = 0; index < symbol_targets_.size(); ++index) {
    const SymbolTarget& target = symbol_targets_[index];
    const device::Argument& argument = launch.symbols[index];
    if (target.kind == Kind::block) bind_block(blocks_[target.index], argument, memory, limits);
    if (argument.kind == KernelParameter::Kind::unused) continue;
    if (target.kind == Kind::member) set_member(target, argument.value);
    if (target.kind == Kind::uniform) set_uniform(program_, target.variable, argument.value);
    if (target.kind == Kind::texture)
      textures_[target.index].bind_region(target.index, memory, argument.region);
  }
  for (const ParameterBlock& parameter_block : parameter_blocks_) {
    const InterfaceBlock& block = blocks_[parameter_block.block_index];
    parameter_block.buffer.write_bytes(0, parameter_block.contents);
    glBindBufferBase(block.target, block.index, parameter_block.buffer.get_id());
  }
}

}  // namespace plumbline::backends::glsl
