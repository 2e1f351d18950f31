#include "properties/validation/explanations.hpp"

#include <fmt/core.h>

#include "properties/validation/law_fit.hpp"
#include "support/text.hpp"

namespace plumbline::properties {
namespace {

std::string format_softening_change(const oracle::SoftenedLaw& fitted, const oracle::SoftenedLaw& declared) {
  const std::string_view prefix = fitted.softening == declared.softening     ? ""
                                  : fitted.softening == SofteningLaw::spline ? "cubic-spline softening and "
                                                                             : "Plummer softening and ";
  if (fitted.eps == 0) return "eps = 0";
  if (fitted.eps_factors.empty()) return fmt::format("{}eps = {:.5g}", prefix, fitted.eps);
  if (fitted.eps == declared.eps) return fmt::format("{}the same lengths", prefix);
  return fmt::format("{}each body's eps times {:.5g}", prefix, fitted.eps / declared.eps);
}

std::string format_explanation(const LawFit& fit, const LawFit& declared) {
  std::vector<std::string> changes;
  if (fit.factor < 0) changes.emplace_back("the opposite sign");
  if (fit.quantity == OutputQuantity::force) changes.emplace_back("forces (m a) instead of accelerations");
  if (std::abs(fit.factor) != 1)
    changes.push_back(fmt::format("G = {:.7g}", std::abs(fit.factor) * fit.law.g));
  if (fit.law.softening != declared.law.softening || fit.law.eps != declared.law.eps ||
      fit.law.eps_factors.size() != declared.law.eps_factors.size()) {
    changes.push_back(format_softening_change(fit.law, declared.law));
  }
  return fmt::format("The results are explained by {}: that reduces the RMS error from {:.1e} to {:.1e}.",
                     join_strings(changes, " and "), declared.residual, fit.residual);
}

struct PotentialConvention {
  double sign = 1;
  bool has_self_term = false;
  const char* description = "";
};

constexpr std::array<PotentialConvention, 3> alternative_conventions{{
    {-1, false, "has the opposite sign"},
    {1, true, "includes each body's self term, -G m / eps"},
    {-1, true, "has the opposite sign and includes each body's self term"},
}};

/// The median relative error of the potential under `convention`.
double compute_potential_residual(const ValidationInput& input, const ReferenceField& reference,
                                  const PotentialConvention& convention) {
  std::vector<double> errors;
  for (std::size_t k = 0; k < reference.targets.size(); ++k) {
    const std::size_t index = reference.targets[k];
    const double eps = input.law.get_body_eps(index);
    const double self_term =
        convention.has_self_term && eps > 0 ? input.law.g * input.problem.bodies[index].mass / eps : 0;
    const double expected = convention.sign * (reference.sums[k].force.potential.hi - self_term);
    errors.push_back(compute_error_ratio(input.field.potential[index] - expected, std::abs(expected)));
  }
  return compute_error_quantiles(std::move(errors)).median;
}

const PotentialConvention* find_potential_convention(const ValidationInput& input,
                                                     const ReferenceField& reference) {
  if (input.field.potential.empty()) return nullptr;
  double best_residual = compute_potential_residual(input, reference, {});
  const PotentialConvention* best_convention = nullptr;
  for (const PotentialConvention& convention : alternative_conventions) {
    const double residual = compute_potential_residual(input, reference, convention);
    if (!is_significant_improvement(residual, best_residual)) continue;
    best_residual = residual;
    best_convention = &convention;
  }
  return best_convention;
}

}  // namespace

std::vector<std::string> explain_by_other_laws(const ValidationInput& input,
                                               const ReferenceField& reference) {
  std::vector<std::string> messages;
  const LawSearchResult search = search_laws(input, reference);
  if (search.best_alternative)
    messages.push_back(format_explanation(*search.best_alternative, search.declared));
  if (const PotentialConvention* convention = find_potential_convention(input, reference)) {
    messages.push_back(fmt::format("The potential {}.", convention->description));
  }
  return messages;
}

std::vector<std::string> explain_by_error_magnitude(Precision precision, const ErrorQuantiles& errors) {
  const double f32_roundoffs = errors.median / get_unit_roundoff(Precision::f32);
  if (precision == Precision::f64 && f32_roundoffs > 0.01 && f32_roundoffs < 100) {
    return {
        "The errors are typical of single precision: an operation or a file uses f32. If that is intended, "
        "pass --precision f32."};
  }
  if (f32_roundoffs >= 100 && errors.median < 0.1) {
    return {
        "The errors are typical of an approximate method, such as a tree. If that is intended, set an error "
        "threshold such as --max-p99."};
  }
  return {};
}

}  // namespace plumbline::properties
