#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "properties/diagnosis/contract_patch.hpp"
#include "properties/results/check_result.hpp"

namespace plumbline::properties::diagnostics {

/// A hypothesis that the kernel's output confirmed.
struct Explanation {
  Diagnosis diagnosis;
  ContractPatch patch;                      ///< Null if no contract can declare the behavior.
  std::optional<Problem> example;           ///< An input that shows the fault better than the failing one.
  std::optional<std::size_t> example_body;  ///< The body of `example` that the evidence refers to.
  std::string condition;                    ///< For an edge case, its condition, such as "eps = 0".
};

inline Explanation make_explanation(FaultKind fault, std::string message, ContractPatch patch = {},
                                    std::optional<Problem> example = {}) {
  return {{fault, std::move(message)}, std::move(patch), std::move(example)};
}

/// A patch that replaces the whole contract.
inline ContractPatch make_replacement_patch(const Contract& replacement) {
  return [replacement](Contract& contract) { contract = replacement; };
}

/// A patch that sets n_multiple, or null if there is no tile size.
inline ContractPatch make_tile_patch(std::optional<std::size_t> tile_size) {
  if (!tile_size) return nullptr;
  return [n_multiple = *tile_size](Contract& contract) { contract.n_multiple = n_multiple; };
}

}  // namespace plumbline::properties::diagnostics
