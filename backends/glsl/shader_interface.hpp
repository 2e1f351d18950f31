#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/glsl/gl_objects.hpp"
#include "backends/glsl/reflection.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::backends::glsl {

/// Derives a Signature from a shader's blocks and uniforms, and binds the arguments of a launch to them.
///
/// A block is bound by name if the manifest's [parameters] table has its name, and otherwise by binding
/// point. The members of a block of scalar parameters can also be set individually; such a block has its own
/// buffer.
class ShaderInterface {
 public:
  /// `parameter_names` are the keys of [parameters]. `tokens` is the user's source, which must outlive this
  /// object.
  ShaderInterface(GLuint program, std::vector<std::string> parameter_names, const TokenSequence& tokens);

  const device::Signature& get_signature() const { return signature_; }

  void bind_arguments(const device::Launch& launch, const Buffer& memory, const DeviceLimits& limits);

 private:
  /// The destination of one symbol of the signature.
  struct SymbolTarget {
    enum class Kind { block, member, uniform, texture };

    Kind kind = Kind::block;
    std::size_t index = 0;  ///< Into `blocks_`, `parameter_blocks_` or `textures_`, depending on `kind`.
    ShaderVariable variable;
  };

  /// A block whose members are set individually.
  struct ParameterBlock {
    std::size_t block_index = 0;
    device::Bytes contents;
    Buffer buffer;
  };

  std::optional<std::string> find_parameter_name(const std::string& name) const;
  bool is_referenced(const std::string& name) const;
  void add_block(std::size_t block_index);
  void add_parameter_block(std::size_t block_index);
  void add_uniform(const ShaderVariable& uniform);
  void bind_block(const InterfaceBlock& block, const device::Argument& argument, const Buffer& memory,
                  const DeviceLimits& limits) const;
  void set_member(const SymbolTarget& target, const device::Bytes& value);

  GLuint program_;
  std::vector<std::string> parameter_names_;
  std::map<std::string_view, std::size_t> token_counts_;
  bool calls_length_method_ = false;
  std::vector<InterfaceBlock> blocks_;
  device::Signature signature_;
  std::vector<SymbolTarget> symbol_targets_;           ///< Parallel to signature_.symbols.
  std::vector<std::size_t> positional_block_indices_;  ///< The blocks that are bound by binding point.
  std::deque<ParameterBlock> parameter_blocks_;
  std::deque<BufferTexture> textures_;
};

}  // namespace plumbline::backends::glsl
