#pragma once

#include <optional>

#include "properties/diagnosis/diagnosis_context.hpp"
#include "properties/diagnosis/explanation.hpp"

// Each function tests the kernel for one kind of fault, and returns nothing unless its experiments confirm
// it. diagnose.cpp defines the order in which they run.
namespace plumbline::properties::diagnostics {

// outputs.cpp
std::optional<Explanation> diagnose_varying_output(DiagnosisContext& context);
std::optional<Explanation> diagnose_unwritten_output(DiagnosisContext& context);
std::optional<Explanation> diagnose_uninitialized_sum(DiagnosisContext& context);

/// Requires a failing case with previous calls.
Explanation diagnose_stale_state(DiagnosisContext& context);

// edge_cases.cpp
std::optional<Explanation> diagnose_degenerate_input(DiagnosisContext& context);
std::optional<Explanation> diagnose_unsoftened_self_term(DiagnosisContext& context);
std::optional<Explanation> diagnose_unsupported_size(DiagnosisContext& context);
std::optional<Explanation> diagnose_unrequested_potential(DiagnosisContext& context);
std::optional<Explanation> diagnose_single_code_path(DiagnosisContext& context);

// laws.cpp
std::optional<Explanation> diagnose_wrong_law(DiagnosisContext& context);
std::optional<Explanation> diagnose_hard_coded_constants(DiagnosisContext& context);
std::optional<Explanation> diagnose_wrong_factor(DiagnosisContext& context);

// layout.cpp
std::optional<Explanation> diagnose_wrong_layout(DiagnosisContext& context);
std::optional<Explanation> diagnose_wrong_component(DiagnosisContext& context);

// thresholds.cpp
std::optional<Explanation> diagnose_threshold(DiagnosisContext& context);

// precision.cpp
std::optional<Explanation> diagnose_float_in_double(DiagnosisContext& context);
std::optional<Explanation> diagnose_cancellation(DiagnosisContext& context);
std::optional<Explanation> diagnose_low_precision(DiagnosisContext& context);
std::optional<Explanation> diagnose_magnitude_dependent_rsqrt(DiagnosisContext& context);
std::optional<Explanation> diagnose_imprecise_sum(DiagnosisContext& context);

// indexing.cpp
std::optional<Explanation> diagnose_wrong_pairs(DiagnosisContext& context);

// special_input.cpp
std::optional<Explanation> diagnose_subtracted_self_term(DiagnosisContext& context);
std::optional<Explanation> diagnose_single_wrong_pair(DiagnosisContext& context);
std::optional<Explanation> diagnose_special_input(DiagnosisContext& context);

// step.cpp
std::optional<Explanation> diagnose_wrong_step(DiagnosisContext& context);

// trees.cpp
std::optional<Explanation> diagnose_inexact_tree(DiagnosisContext& context);
std::optional<Explanation> diagnose_stale_cells(DiagnosisContext& context);

}  // namespace plumbline::properties::diagnostics
