#pragma once

#include <string>
#include <vector>

#include "model/contract.hpp"

namespace plumbline {

/// The lines of a [contract] table that declares `contract`: its precision and every non-default entry.
inline std::vector<std::string> format_contract_lines(const Contract& contract) {
  const Contract base{.precision = contract.precision == Precision::f32 ? Precision::f64 : Precision::f32};
  std::vector<std::string> lines;
  for (const ContractEntry& entry : list_contract_entries(contract, base))
    lines.push_back(entry.format_line());
  return lines;
}

}  // namespace plumbline
