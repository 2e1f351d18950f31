#pragma once

#include <optional>

#include "properties/validation/reference_field.hpp"

namespace plumbline::properties {

/// The hypothesis that the results are `factor` times `quantity` under `law`.
struct LawFit {
  oracle::SoftenedLaw law;
  double factor = 1;
  OutputQuantity quantity = OutputQuantity::acceleration;
  double residual = 0;  ///< The RMS relative error at the probe bodies.
};

struct LawSearchResult {
  LawFit declared;
  std::optional<LawFit> best_alternative;  ///< The simplest hypothesis that no other improves significantly.
};

/// The limits are chosen, not derived: fitting two parameters to errors of another cause gains much less.
constexpr bool is_significant_improvement(double residual, double previous_residual) {
  return residual < 0.1 && 5 * residual < previous_residual;
}

LawSearchResult search_laws(const ValidationInput& input, const ReferenceField& reference);

}  // namespace plumbline::properties
