#pragma once

#include <cstddef>

#include "simulators/cuda/translator/translation_unit.hpp"

namespace plumbline::simulators::cuda {

/// Whether the expansion of `__host__`, `__device__`, `__constant__` or `__managed__` starts at `index`.
bool is_cuda_attribute(const TokenSequence& tokens, std::size_t index);

/// Appends a call of register_variable to each definition of a variable at namespace scope. A declaration
/// that might be something else is left unchanged; both host code and kernels may then access its variable.
void register_variables(TranslationUnit& unit);

}  // namespace plumbline::simulators::cuda
