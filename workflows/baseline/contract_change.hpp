#pragma once

#include <string>
#include <vector>

#include "model/contract.hpp"

namespace plumbline::workflows {

struct ContractChange {
  enum class Effect { tightened, loosened, restricted, redefined };

  Effect effect = Effect::tightened;
  std::string description;  ///< For example "the contract was loosened: rsqrt_ulps from 2 to 8".
};

/// One entry for each key that differs. A change is `tightened` only if every kernel that satisfies the
/// new contract also satisfies the old one.
std::vector<ContractChange> list_contract_changes(const Contract& old_contract, const Contract& new_contract);

}  // namespace plumbline::workflows
