#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>

#include "backends/device/scalar.hpp"
#include "backends/manifest/backend_kind.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::backends::device {

/// A scalar or short vector type of OpenCL C, CUDA or GLSL.
struct VectorType {
  Scalar scalar = Scalar::f32;
  std::size_t component_count = 1;

  /// The number of components that one array element occupies, including padding.
  std::size_t get_padded_component_count(const Language& language) const {
    return component_count == 3 && language.pads_vector3 ? 4 : component_count;
  }

  /// The number of bytes that one array element occupies.
  std::size_t get_array_stride(const Language& language) const {
    return get_scalar_size(scalar) * get_padded_component_count(language);
  }
};

/// Resolves type names, including the aliases that a source defines. The source must outlive it.
class TypeResolver {
 public:
  explicit TypeResolver(const TokenSequence& tokens);

  /// Recognizes names such as `float4`, `uint` and `dvec3`. It follows a `typedef`, `using` or `#define` only
  /// if it is the name's only definition, because several definitions imply conditional compilation.
  std::optional<VectorType> resolve_type(std::string_view name) const;

 private:
  /// Maps each alias to one token of its definition, or to an empty string if it has several definitions.
  std::map<std::string_view, std::string_view> aliases_;
};

}  // namespace plumbline::backends::device
