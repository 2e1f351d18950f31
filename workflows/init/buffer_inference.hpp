#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "backends/manifest/backend_kind.hpp"
#include "workflows/init/declarations.hpp"

namespace plumbline::workflows {

/// One entry of the [buffers] table, inferred from a kernel parameter.
struct InferredBuffer {
  DeclaredParameter parameter;
  std::vector<std::string> values;
  std::vector<std::string> fields;
  std::string swap_target;
  bool is_updated_in_place = false;
  std::size_t bodies_per_element =
      1;  ///< More than 1 if the components of a vector belong to different bodies.

  bool has_field(std::string_view quantity) const { return std::ranges::contains(fields, quantity); }
  bool has_any_field(TokenSet quantities) const {
    return std::ranges::find_first_of(fields, quantities) != fields.end();
  }
};

/// Returns one entry per buffer or struct parameter. Parameters with the same name share an entry.
std::vector<InferredBuffer> infer_buffers(std::span<const DeclaredKernel> kernels,
                                          const backends::Language& language);

}  // namespace plumbline::workflows
