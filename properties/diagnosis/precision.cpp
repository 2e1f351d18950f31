// Kernels that evaluate the correct formula less precisely than declared.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "properties/diagnosis/formatting.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/inputs/generators.hpp"
#include "properties/inputs/rsqrt_accuracy.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// The largest relative error of a term in half precision, or with an 8-bit rsqrt.
constexpr double max_rounding_error = 0.03;

void round_to_float(double& value) { value = round_to_precision(value, Precision::f32); }

/// Makes one input exactly representable as a float, so that a conversion to float no longer changes it.
struct InputRounding {
  const char* subject;  ///< Includes the verb.
  void (*round_input)(Problem&);
};

constexpr std::array input_roundings{
    InputRounding{"G passes", [](Problem& problem) { round_to_float(problem.law.g); }},
    InputRounding{"eps^2 passes", [](Problem& problem) { round_to_float(problem.law.eps2); }},
    InputRounding{"eps passes", [](Problem& problem) { problem.law.eps2 = problem.law.eps2 > 0 ? 0.25 : 0; }},
    InputRounding{"the masses pass",
                  [](Problem& problem) {
                    for (Body& body : problem.bodies) round_to_float(body.mass);
                  }},
    InputRounding{"the positions pass",
                  [](Problem& problem) {
                    for (Body& body : problem.bodies) {
                      body.position = round_to_precision(body.position, Precision::f32);
                    }
                  }},
};

bool is_exact_in_float(const Field& field, FieldOutput output) {
  for (std::size_t i = 0; i < field.acceleration.size(); ++i) {
    const Vec3 value = get_actual_output(field, i, output);
    if (round_to_precision(value, Precision::f32) != value) return false;
  }
  return true;
}

/// Runs a representative problem. Returns nothing if its error is too large to be a rounding error.
std::optional<Experiment> run_precision_experiment(DiagnosisContext& context) {
  std::optional<Experiment> experiment =
      context.run_experiment(context.make_representative_problem(context.choose_distinguishing_body_count()));
  if (experiment && context.compute_max_relative_error(*experiment) < max_rounding_error) return experiment;
  return std::nullopt;
}

/// Measures the error of single terms in which only the rsqrt and a few products are rounded.
std::optional<Explanation> diagnose_imprecise_rsqrt(DiagnosisContext& context) {
  const Precision precision = get_coarsest_precision(context.get_contract());
  const Domain& domain = context.get_domain();
  double ulps = 0;
  std::optional<Problem> example;
  for (std::size_t launch = 0; launch < domain.limit_case_count(32); ++launch) {
    Random random(0, "root", launch);
    // The coordinates are exact in a float too, so no other conversion contributes to the error.
    const auto experiment = context.run_experiment(
        make_integer_grid_problem(domain.round_body_count(96), Precision::f32, random));
    if (!has_output(experiment)) continue;
    const Problem& problem = experiment->problem;
    if (experiment->has_failed()) example = problem;
    ulps = std::max(ulps, measure_rsqrt_ulps(problem, experiment->get_field(),
                                             context.load_expected_values(problem), precision));
  }
  const double error = ulps * 2 * get_unit_roundoff(precision);
  if (!example || !(error < max_rounding_error)) return std::nullopt;
  const double float_ulp = 2 * get_unit_roundoff(Precision::f32);
  if (precision == Precision::f64 && error > float_ulp / 16 && error < 3 * float_ulp) {
    return make_explanation(
        FaultKind::rsqrt,
        "the reciprocal square root, or a product with it, has a float's precision in a double kernel",
        [](Contract& contract) { contract.root_precision = Precision::f32; }, example);
  }
  return make_explanation(
      FaultKind::rsqrt,
      fmt::format("the reciprocal square root has an error of about {:.3g} ulps ({:.0f} correct bits); the "
                  "contract has rsqrt_ulps = {}",
                  ulps, -std::log2(error), context.get_contract().rsqrt_ulps),
      [ulps](Contract& contract) {
        contract.rsqrt_ulps = std::ceil(find_shortest_decimal(1.25 * ulps, 0.1));
      },
      example);
}

}  // namespace

std::optional<Explanation> diagnose_float_in_double(DiagnosisContext& context) {
  if (get_working_precision(context.get_contract()) != Precision::f64) return std::nullopt;
  const std::optional<Experiment> experiment = run_precision_experiment(context);
  if (!experiment || !experiment->has_failed()) return std::nullopt;
  for (const InputRounding& rounding : input_roundings) {
    Problem problem = experiment->problem;
    rounding.round_input(problem);
    if (!context.is_passing(problem)) continue;
    return make_explanation(FaultKind::precision,
                            fmt::format("{} through a float in a double kernel", rounding.subject), {},
                            experiment->problem);
  }
  // With G = 1, a final multiplication in double precision leaves a float sum unchanged.
  Problem unit_g_problem = experiment->problem;
  unit_g_problem.law.g = 1;
  const std::optional<Experiment> unit_g_experiment = context.run_experiment(unit_g_problem);
  const FieldOutput output = get_worst_output(experiment->result.comparison);
  if (!has_output(unit_g_experiment) || !is_exact_in_float(unit_g_experiment->get_field(), output)) {
    return std::nullopt;
  }
  return make_explanation(
      FaultKind::precision,
      fmt::format("the {} is computed or stored as a float in a double kernel",
                  output == FieldOutput::potential ? "potential" : "acceleration"),
      [](Contract& contract) { contract.arithmetic = Precision::f32; }, experiment->problem);
}

std::optional<Explanation> diagnose_cancellation(DiagnosisContext& context) {
  constexpr double min_error_growth = 30;
  // On this grid the translation is exact in the working precision, so both systems have equal differences.
  const double grid_spacing =
      get_working_precision(context.get_contract()) == Precision::f32 ? 0x1p-12 : 0x1p-40;
  Problem problem = context.make_representative_problem(std::max(context.choose_small_body_count(), 8UZ));
  for (Body& body : problem.bodies) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      body.position[axis] = std::round(body.position[axis] / grid_spacing) * grid_spacing;
    }
  }
  const std::optional<Experiment> centered = context.run_experiment(problem);
  const std::optional<Experiment> translated =
      context.run_experiment(translate_problem(problem, {1237, -1619, 1951}));
  if (!centered || !has_output(translated) || !translated->has_failed()) return std::nullopt;
  if (context.compute_max_relative_error(*translated) <=
      min_error_growth * context.compute_max_relative_error(*centered)) {
    return std::nullopt;
  }
  return make_explanation(
      FaultKind::cancellation,
      "digits are lost far from the origin: coordinates are scaled, shifted or multiplied "
      "before they are subtracted, as in an expanded square",
      {}, translated->problem);
}

std::optional<Explanation> diagnose_low_precision(DiagnosisContext& context) {
  const std::optional<Experiment> experiment = run_precision_experiment(context);
  if (!experiment) return std::nullopt;
  if (auto explanation = diagnose_imprecise_rsqrt(context)) return explanation;
  if (!experiment->has_failed()) return std::nullopt;
  const double bit_count = -std::log2(context.compute_max_relative_error(*experiment));
  return make_explanation(
      FaultKind::precision,
      fmt::format("a value other than the reciprocal square root has only about {:.0f} correct bits",
                  bit_count),
      {}, experiment->problem);
}

std::optional<Explanation> diagnose_magnitude_dependent_rsqrt(DiagnosisContext& context) {
  const Problem& problem = context.get_failing_problem();
  const auto has_mass = [](const Body& body) { return body.mass > 0; };
  if (std::ranges::count_if(problem.bodies, has_mass) != 1) return std::nullopt;
  // A power that is computed from a logarithm has an error of about |log2(argument)| ulps.
  constexpr int max_ulps = 256;
  const double declared_ulps = context.get_contract().rsqrt_ulps;
  Contract looser_contract = context.get_contract();
  for (int ulps = 4; ulps <= max_ulps; ulps *= 2) {
    looser_contract.rsqrt_ulps = ulps;
    if (ulps <= declared_ulps || !context.is_passing_under(looser_contract, problem)) continue;
    return make_explanation(
        FaultKind::rsqrt,
        fmt::format("the power of the distance is within rsqrt_ulps = {} near 1, but less "
                    "accurate far from 1, as pow() may be",
                    declared_ulps),
        [ulps](Contract& contract) { contract.rsqrt_ulps = 2 * ulps; });
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_imprecise_sum(DiagnosisContext& context) {
  const double error =
      context.compute_max_relative_error({context.get_failing_problem(), context.get_failing_result()});
  // The error must be much smaller than an average term, which rules out a missing pair.
  if (!(error * context.get_failing_body_count() < max_rounding_error)) return std::nullopt;
  return make_explanation(
      FaultKind::precision,
      fmt::format("on this input, a value or sum has only about {:.0f} correct bits", -std::log2(error)));
}

}  // namespace plumbline::properties::diagnostics
