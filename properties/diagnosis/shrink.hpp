#pragma once

#include "properties/diagnosis/diagnosis_context.hpp"

namespace plumbline::properties::diagnostics {

/// Removes bodies from the context's failing case and simplifies its values while the symptom stays the same.
Counterexample shrink_counterexample(DiagnosisContext& context);

}  // namespace plumbline::properties::diagnostics
