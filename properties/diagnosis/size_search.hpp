#pragma once

#include <cstddef>
#include <optional>

#include "properties/diagnosis/diagnosis_context.hpp"

// Searches for the body counts at which the kernel passes on the representative problem.
namespace plumbline::properties::diagnostics {

/// The smallest likely tile size at whose multiples the kernel passes, if the failing body count is not a
/// multiple of it.
std::optional<std::size_t> find_tile_size(DiagnosisContext& context);

/// A body count above the failing one, from which on the kernel passes.
std::optional<std::size_t> find_min_passing_size(DiagnosisContext& context);

/// A body count below the failing one, above which the kernel fails.
std::optional<std::size_t> find_max_passing_size(DiagnosisContext& context);

/// A body count with full tiles and the longest possible remainder, at which an index pattern is
/// unambiguous. The indices of a small system fit many patterns.
std::size_t choose_pattern_body_count(const DiagnosisContext& context, std::optional<std::size_t> tile_size);

}  // namespace plumbline::properties::diagnostics
