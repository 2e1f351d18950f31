#include "properties/validation/law_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::properties {
namespace {

using oracle::SoftenedLaw;

/// Each hypothesis takes one direct sum per probe body, and a search evaluates about 100 hypotheses.
constexpr std::size_t pairs_per_hypothesis = 1U << 22U;

double round_to_digits(double value, int digit_count) {
  return parse_number<double>(fmt::format("{:.{}e}", value, digit_count - 1)).value_or(value);
}

/// Half of the probe bodies have the largest errors, which are most sensitive to the softening. The others
/// are evenly spaced in the order of the errors.
std::vector<std::size_t> choose_probes(const ValidationInput& input, const ReferenceField& reference) {
  const std::vector<double> errors = compute_relative_errors(input.field, reference);
  std::vector<std::size_t> order = oracle::make_index_range(0, errors.size());
  std::erase_if(order, [&](std::size_t k) {
    return !std::isfinite(errors[k]) || input.field.acceleration[reference.targets[k]] == Vec3{};
  });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return errors[k]; });
  const std::size_t probe_count = std::min(
      order.size(), std::clamp<std::size_t>(pairs_per_hypothesis / input.problem.bodies.size(), 8, 64));
  const std::size_t half = probe_count / 2;
  std::vector<std::size_t> probes(probe_count);
  for (std::size_t k = 0; k < probe_count; ++k) {
    const std::size_t rank = k < half ? k : half + (k - half) * (order.size() - half) / (probe_count - half);
    probes[k] = reference.targets[order[rank]];
  }
  return probes;
}

/// Minimizes over eps = scale 4^exponent: first on the integers from max_exponent down to -10, then by a
/// golden-section search between the neighbors of the best one. Both stop when the residual is almost
/// constant.
template <class ComputeResidual>
double minimize_over_eps(const ComputeResidual& compute_residual, double scale, int max_exponent) {
  struct Sample {
    double exponent, residual;
  };
  const auto make_sample = [&](double exponent) {
    return Sample{exponent, compute_residual(scale * std::pow(4.0, exponent))};
  };
  std::vector<Sample> grid{{max_exponent + 1.0, HUGE_VAL}};
  for (int exponent = max_exponent; exponent >= -10; --exponent) {
    const double previous = grid.back().residual;
    grid.push_back(make_sample(exponent));
    if (exponent < max_exponent - 2 && std::abs(grid.back().residual - previous) < 1e-3 * previous) break;
  }
  grid.push_back({grid.back().exponent - 1, grid.back().residual});
  const auto minimum = std::ranges::min_element(grid.begin() + 1, grid.end() - 1, {}, &Sample::residual);
  Sample best = *minimum, far_end = minimum[-1], near_end = minimum[1];
  for (int step = 0; step < 24 && std::max(far_end.residual, near_end.residual) > 1.02 * best.residual;
       ++step) {
    if (std::abs(far_end.exponent - best.exponent) < std::abs(near_end.exponent - best.exponent))
      std::swap(far_end, near_end);
    const Sample next =
        make_sample(best.exponent + (2 - std::numbers::phi) * (far_end.exponent - best.exponent));
    if (next.residual < best.residual) {
      near_end = std::exchange(best, next);
    } else {
      far_end = next;
    }
  }
  return scale * std::pow(4.0, best.exponent);
}

class LawFitter {
 public:
  LawFitter(const ValidationInput& input, const ReferenceField& reference)
      : input_(input), probes_(choose_probes(input, reference)) {}

  bool has_probes() const { return !probes_.empty(); }

  /// The fits with the factor 1, with -1, and with the least-squares factor.
  std::array<LawFit, 3> fit_factors(const SoftenedLaw& law,
                                    OutputQuantity quantity = OutputQuantity::acceleration) const {
    const std::vector<Vec3> predictions = predict_results(law, quantity);
    double product_sum = 0, square_sum = 0;
    for (std::size_t k = 0; k < predictions.size(); ++k) {
      const Vec3& actual = input_.field.acceleration[probes_[k]];
      product_sum += dot(actual, predictions[k]) / dot(actual, actual);
      square_sum += dot(predictions[k], predictions[k]) / dot(actual, actual);
    }
    const auto make_fit = [&](double factor) {
      return LawFit{law, factor, quantity, compute_residual(predictions, factor)};
    };
    return {make_fit(1), make_fit(-1), make_fit(product_sum / square_sum)};
  }

  /// Returns `law` with the eps that fits best, with G as a free parameter.
  SoftenedLaw fit_eps(SoftenedLaw law) const {
    const auto compute_eps_residual = [&](double eps) {
      law.eps = eps;
      return fit_factors(law).back().residual;
    };
    // For a large system each evaluation is expensive, and an eps near its extent is implausible.
    const bool is_large = input_.problem.bodies.size() * probes_.size() > 2 * pairs_per_hypothesis;
    double eps = minimize_over_eps(compute_eps_residual, estimate_length_scale(law), is_large ? -3 : 1);
    const double min_residual = compute_eps_residual(eps);
    // Prefers 0, and then the value with the fewest significant digits, if it fits almost as well.
    for (int digit_count = 0; digit_count <= 4; ++digit_count) {
      const double rounded_eps = digit_count == 0 ? 0 : round_to_digits(eps, digit_count);
      if (compute_eps_residual(rounded_eps) > 1.05 * min_residual) continue;
      eps = rounded_eps;
      break;
    }
    law.eps = eps;
    return law;
  }

 private:
  /// Empty if the field is undefined, for example for coincident bodies without softening.
  std::vector<Vec3> predict_results(const SoftenedLaw& law, OutputQuantity quantity) const {
    const Bodies& bodies = input_.problem.bodies;
    std::vector<Vec3> predictions;
    try {
      for (const oracle::TermSums& sums : oracle::compute_double_field(bodies, law, probes_)) {
        const double factor =
            quantity == OutputQuantity::force ? bodies[probes_[predictions.size()]].mass : 1;
        predictions.push_back(factor * round_to_double(sums.force.acceleration));
      }
    } catch (const InputError&) {
      return {};
    }
    return predictions;
  }

  double compute_residual(const std::vector<Vec3>& predictions, double factor) const {
    double square_sum = 0;
    for (std::size_t k = 0; k < predictions.size(); ++k) {
      const Vec3& actual = input_.field.acceleration[probes_[k]];
      const Vec3 error = actual - factor * predictions[k];
      square_sum += dot(error, error) / dot(actual, actual);
    }
    if (predictions.empty() || std::isnan(square_sum)) return HUGE_VAL;
    return std::sqrt(square_sum / static_cast<double>(predictions.size()));
  }

  /// The eps for which the largest softening length equals the median distance from the first probe body.
  double estimate_length_scale(const SoftenedLaw& law) const {
    const Bodies& bodies = input_.problem.bodies;
    std::vector<double> distances;
    distances.reserve(probes_.size());
    for (const std::size_t index : probes_)
      distances.push_back(norm(bodies[index].position - bodies[probes_.front()].position));
    return compute_error_quantiles(std::move(distances)).median /
           (law.eps_factors.empty() ? 1 : std::ranges::max(law.eps_factors));
  }

  const ValidationInput& input_;
  std::vector<std::size_t> probes_;
};

SoftenedLaw toggle_softening(SoftenedLaw law) {
  law.softening = law.softening == SofteningLaw::plummer ? SofteningLaw::spline : SofteningLaw::plummer;
  return law;
}

SoftenedLaw remove_softening(SoftenedLaw law) {
  law.softening = SofteningLaw::plummer;
  law.eps = 0;
  law.eps_factors = {};
  return law;
}

/// Fits eps for both softening laws, both with scaled per-body lengths and with one length for all bodies.
std::vector<SoftenedLaw> fit_softening_variants(const LawFitter& fitter, const SoftenedLaw& declared) {
  std::vector<SoftenedLaw> laws{declared, toggle_softening(declared)};
  for (std::size_t index = 0; index < 2 && !declared.eps_factors.empty(); ++index) {
    laws.push_back(laws[index]);
    laws.back().eps_factors = {};
  }
  parallel_for(laws.size(), [&](std::size_t index) { laws[index] = fitter.fit_eps(laws[index]); });
  return laws;
}

}  // namespace

LawSearchResult search_laws(const ValidationInput& input, const ReferenceField& reference) {
  const LawFitter fitter(input, reference);
  if (!fitter.has_probes()) return {};
  const auto [declared, negated, scaled] = fitter.fit_factors(input.law);
  LawSearchResult result{declared};
  const auto get_best_residual = [&] { return result.best_alternative.value_or(declared).residual; };
  // A smaller residual is rounding error, which a hypothesis with more parameters would overfit.
  const auto has_converged = [&] { return get_best_residual() < 64 * get_unit_roundoff(input.precision); };
  const auto update_best_fit = [&](const auto& fits) {
    for (const LawFit& fit : fits) {
      if (!has_converged() && is_significant_improvement(fit.residual, get_best_residual()))
        result.best_alternative = fit;
    }
  };
  // With equal masses, forces are equivalent to another G. They come first because they have no free
  // parameter.
  const auto [force, negated_force, scaled_force] = fitter.fit_factors(input.law, OutputQuantity::force);
  update_best_fit(std::array{negated, force, negated_force, scaled, scaled_force});
  if (input.law.eps > 0) {
    // eps = 0 comes first, because a spline whose support contains no neighbor gives the same field.
    update_best_fit(fitter.fit_factors(remove_softening(input.law)));
    update_best_fit(fitter.fit_factors(toggle_softening(input.law)));
  }
  if (has_converged()) return result;
  for (const SoftenedLaw& law : fit_softening_variants(fitter, input.law)) {
    const auto fits = fitter.fit_factors(law);
    // A factor this close to 1 only compensates for the inexact last digits of the fitted eps.
    update_best_fit(std::span(fits).first(std::abs(std::abs(fits.back().factor) - 1) < 1e-4 ? 2 : 3));
  }
  return result;
}

}  // namespace plumbline::properties
