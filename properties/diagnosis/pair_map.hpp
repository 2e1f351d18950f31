#pragma once

#include <cstddef>
#include <vector>

#include "properties/diagnosis/diagnosis_context.hpp"

namespace plumbline::properties::diagnostics {

/// The multiplicity of a pair whose contribution is not an integer multiple of its term.
inline constexpr int non_integer_multiplicity = -1;

/// The pairs that the kernel does not sum exactly once, at one body count.
struct PairMap {
  std::size_t body_count = 0;
  std::vector<PairBlock> blocks;  ///< Sorted by source, then by target.
  bool is_complete = true;        ///< False if an experiment had a runtime fault or exceeded the budget.
};

/// The sources first ... end - 1.
struct SourceRange {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
};

/// A pair coverage system in which only `sources` have mass.
Problem make_problem_with_sources(DiagnosisContext& context, std::size_t body_count,
                                  const SourceRange& sources);

/// Bisects the range of sources with mass until each target's output is an integer multiple of its reference
/// value, or one source is left.
PairMap measure_pair_map(DiagnosisContext& context, std::size_t body_count);

}  // namespace plumbline::properties::diagnostics
