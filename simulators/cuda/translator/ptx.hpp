#pragma once

#include <cstddef>

#include "simulators/cuda/translator/translation_unit.hpp"

namespace plumbline::simulators::cuda {

/// Replaces the asm statement at `keyword_index` with equivalent C++. If the statement has an unsupported
/// instruction, the replacement reports that instruction as an unsupported feature when a thread executes it.
void translate_asm_statement(TranslationUnit& unit, std::size_t keyword_index);

}  // namespace plumbline::simulators::cuda
