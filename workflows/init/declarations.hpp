#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflows/init/source_index.hpp"

// The declarations in a kernel's source. They are parsed from its tokens, without a compiler or a device.
namespace plumbline::workflows {

struct DeclaredParameter {
  enum class Kind { value, buffer, local_memory };

  std::string name;
  std::string declaration_text;
  Kind kind = Kind::value;
  bool is_read_only = false;
  std::optional<backends::device::VectorType> type;  ///< Of the value, or of a buffer's elements.
  std::vector<DeclaredVariable> struct_members;      ///< If that type is a struct without pointers.
  std::vector<DeclaredVariable> header_members;      ///< The members of a storage block before its array.
  std::string array_name;                            ///< The name of that array, or of a pointer member.
  bool is_set_by_name = false;                       ///< A uniform or a symbol, rather than an argument.
  std::vector<DeclaredParameter> member_parameters;  ///< If the value is a struct with pointers.
};

struct DeclaredKernel {
  std::string name;
  std::vector<std::string> template_parameters;
  std::vector<DeclaredParameter> parameters;  ///< In a shader, an unused binding point has an empty name.
  bool has_fixed_group_size = false;
};

struct DeclaredConstant {
  std::string name;
  double value = 0;
};

struct SourceDeclarations {
  std::vector<DeclaredKernel> kernels;
  std::vector<DeclaredParameter> symbols;  ///< CUDA's `__constant__` variables.
  std::vector<DeclaredConstant> constants;
  std::vector<std::string> undefined_macros;
  bool has_dynamic_shared_memory = false;
};

SourceDeclarations parse_opencl_declarations(const TokenSequence& tokens);
SourceDeclarations parse_cuda_declarations(const TokenSequence& tokens);
SourceDeclarations parse_glsl_declarations(const TokenSequence& tokens);

}  // namespace plumbline::workflows
