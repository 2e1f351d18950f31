#pragma once

#include <cstddef>

// The table of kernels and symbols that a library built from a `kind = "cuda"` manifest exports to the
// worker. Its functions return a cudaError_t.
namespace plumbline_bridge {

enum class ScalarKind { none, floating_point, signed_integer, unsigned_integer };

/// The type of a parameter or symbol. For a pointer, the members after `is_pointer` describe the pointee.
struct TypeInfo {
  const char* mangled_name;
  bool is_pointer;
  bool is_const;
  std::size_t size;        ///< 0 for void.
  ScalarKind scalar_kind;  ///< For a vector or an array, that of its elements.
  std::size_t scalar_size;
};

struct LaunchConfiguration {
  unsigned grid_size[3];
  unsigned block_size[3];
  std::size_t shared_bytes;
};

struct Entry {
  const TypeInfo* parameters;
  std::size_t parameter_count;
  int (*launch_kernel)(const LaunchConfiguration& configuration, const void* const* arguments);
};

struct Symbol {
  TypeInfo type;
  int (*set_value)(const void* value, std::size_t size);
};

/// Both arrays are in the manifest's order.
struct Module {
  const Entry* entries;
  const Symbol* symbols;
};

}  // namespace plumbline_bridge
