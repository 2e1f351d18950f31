#include "oracle/simd/instruction_sets.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::oracle {

std::vector<std::string> list_instruction_sets() {
  std::vector<std::string> names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

ScopedInstructionSet::ScopedInstructionSet(const std::string& name) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::SetSupportedTargetsForTest(target);
    return;
  }
  throw InputError(fmt::format("instruction set = {}; expected one of {}", name,
                               join_strings(list_instruction_sets(), ", ")));
}

ScopedInstructionSet::~ScopedInstructionSet() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace plumbline::oracle
