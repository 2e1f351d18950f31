// Kernels that sum every pair, but compute the wrong term.
#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "properties/diagnosis/formatting.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/law_variants.hpp"
#include "support/text.hpp"

namespace plumbline::properties::diagnostics {
namespace {

void flip_sign_convention(Contract& contract, FieldOutput output) {
  if (output == FieldOutput::potential) {
    const bool is_negative = contract.potential_sign == PotentialSign::negative;
    contract.potential_sign = is_negative ? PotentialSign::positive : PotentialSign::negative;
  } else {
    contract.sign = contract.sign == ForceSign::attractive ? ForceSign::repulsive : ForceSign::attractive;
  }
}

std::optional<Explanation> diagnose_self_potential(DiagnosisContext& context, const Experiment& experiment) {
  if (experiment.problem.law.eps2 == 0) return std::nullopt;
  const bool is_declared = context.get_contract().self_potential;
  // The self term may be small compared with the sum, so this test uses the contract's error bound.
  Contract same_sign = context.get_contract();
  same_sign.self_potential = !is_declared;
  Contract opposite_sign = same_sign;
  flip_sign_convention(opposite_sign, FieldOutput::potential);
  for (const Contract& contract : {same_sign, opposite_sign}) {
    if (!context.is_passing_under(contract, experiment.problem)) continue;
    return make_explanation(FaultKind::self_term,
                            is_declared ? "the potential omits the declared term of each body with itself"
                                        : "the potential includes each body's term with itself, -G m / eps",
                            make_replacement_patch(contract), experiment.problem);
  }
  const auto matches_self_term = [&](double factor) {
    return LawComparison(correct_law, experiment, FieldOutput::potential, factor).matches_with_factor(1);
  };
  if (!matches_self_term(-1) || matches_self_term(0)) return std::nullopt;
  return make_explanation(
      FaultKind::self_term,
      "each body's term with itself is subtracted from the potential, but was never added", {},
      experiment.problem);
}

Explanation explain_flipped_sign(const Contract& contract, FieldOutput output) {
  std::string message = "the sign is flipped";
  if (output == FieldOutput::acceleration) {
    message += contract.sign == ForceSign::attractive ? ": bodies repel" : ": bodies attract";
  }
  return make_explanation(FaultKind::sign, message,
                          [output](Contract& patched) { flip_sign_convention(patched, output); });
}

/// The first variant that matches the output, with either sign.
std::optional<Explanation> match_law_variant(const Experiment& experiment, FieldOutput output) {
  for (const LawVariant& variant : list_law_variants()) {
    const LawComparison comparison(variant, experiment, output);
    const bool is_flipped = comparison.matches_with_factor(-1);
    if (!is_flipped && !comparison.matches_with_factor(1)) continue;
    const auto apply_patch = [&variant, is_flipped, output](Contract& contract) {
      if (is_flipped) flip_sign_convention(contract, output);
      if (variant.patch_contract != nullptr && output == FieldOutput::acceleration)
        variant.patch_contract(contract);
    };
    return make_explanation(
        variant.fault, fmt::format("{}{}", variant.message, is_flipped ? ", and the sign is flipped" : ""),
        apply_patch);
  }
  return std::nullopt;
}

std::optional<Explanation> identify_law(DiagnosisContext& context, const Experiment& experiment) {
  const FieldOutput output = get_worst_output(experiment.result.comparison);
  const bool is_potential = output == FieldOutput::potential;
  if (is_potential) {
    if (auto explanation = diagnose_self_potential(context, experiment)) return explanation;
  }
  const LawComparison comparison(correct_law, experiment, output);
  if (comparison.matches_with_factor(1)) return std::nullopt;
  std::optional<Explanation> explanation = comparison.matches_with_factor(-1)
                                               ? explain_flipped_sign(context.get_contract(), output)
                                               : match_law_variant(experiment, output);
  if (explanation) {
    if (is_potential) explanation->diagnosis.message.insert(0, "in the potential, ");
    explanation->example = experiment.problem;
    return explanation;
  }
  const double factor = comparison.fit_factor();
  if (!is_potential || !comparison.matches_with_factor(factor)) return std::nullopt;
  return make_explanation(FaultKind::factor,
                          fmt::format("the potential is {:.4g} times the expected value", factor), {},
                          experiment.problem);
}

/// |a| / distance for a massless target at `distance` from a unit mass, negative if it is repelled.
std::optional<double> measure_force_factor(DiagnosisContext& context, const ForceLaw& law, double distance) {
  Problem problem = context.make_nominal_problem(context.choose_small_body_count());
  for (Body& body : problem.bodies) body.mass = 0;
  problem.bodies[0] = {.mass = 1};
  problem.bodies[1].position = {distance, 0, 0};
  problem.law = law;
  const std::optional<Experiment> experiment = context.run_experiment(problem);
  if (!has_output(experiment) || experiment->problem.bodies[0].mass != 1) return std::nullopt;
  return -experiment->get_field().acceleration[1].x / distance;
}

/// The constants that the kernel uses when it is passed `law`: G from a distant target, and eps2 from a close
/// one.
std::optional<ForceLaw> measure_force_law(DiagnosisContext& context, ForceLaw law) {
  const bool is_double = get_coarsest_precision(context.get_contract()) == Precision::f64;
  const double far_distance = is_double ? 0x1p40 : 0x1p15;
  const double near_distance = is_double ? 0x1p-40 : 0x1p-19;
  const std::optional<double> far_factor = measure_force_factor(context, law, far_distance);
  const std::optional<double> near_factor = measure_force_factor(context, law, near_distance);
  if (!far_factor || !near_factor) return std::nullopt;
  law.g = *far_factor * far_distance * far_distance * far_distance;
  const double softened_distance = std::cbrt(law.g / *near_factor);
  law.eps2 = softened_distance * softened_distance - near_distance * near_distance;
  return law;
}

/// The factor by which all accelerations are wrong, if there is one.
std::optional<double> measure_acceleration_factor(DiagnosisContext& context, std::size_t body_count) {
  const auto experiment = context.run_experiment(context.make_representative_problem(body_count));
  if (!has_output(experiment)) return std::nullopt;
  const LawComparison comparison(correct_law, *experiment, FieldOutput::acceleration);
  const double factor = comparison.fit_factor();
  return comparison.matches_with_factor(factor) ? std::optional(factor) : std::nullopt;
}

}  // namespace

std::optional<Explanation> diagnose_wrong_law(DiagnosisContext& context) {
  // The larger sizes consist of full tiles, which avoids a second fault in the remainder loop.
  for (const std::size_t body_count : {context.choose_distinguishing_body_count(), 256UZ, 1024UZ}) {
    const auto experiment = context.run_experiment(context.make_representative_problem(body_count));
    if (!experiment || !experiment->has_failed()) break;
    if (experiment->result.fault) continue;
    if (auto explanation = identify_law(context, *experiment)) return explanation;
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_hard_coded_constants(DiagnosisContext& context) {
  const Problem example = context.make_nominal_problem(context.choose_small_body_count());
  if (!context.is_failing(example)) return std::nullopt;
  const std::optional<ForceLaw> first_law = measure_force_law(context, {.g = 1.5, .eps2 = 0.25});
  const std::optional<ForceLaw> second_law = measure_force_law(context, {.g = 0.75, .eps2 = 0.0625});
  if (!first_law || !second_law) return std::nullopt;

  Contract contract = context.get_contract();
  const double tolerance = 16 * get_unit_roundoff(get_coarsest_precision(contract));
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-5 * std::abs(a); };
  const bool has_constant_g = !contract.fixed_g && is_close(first_law->g, second_law->g);
  std::vector<std::string> clauses;
  if (has_constant_g) {
    contract.fixed_g = find_shortest_decimal(std::abs(first_law->g), tolerance);
    clauses.push_back(fmt::format("G is always {}", *contract.fixed_g));
  }
  if (!contract.fixed_eps2 && first_law->eps2 > 0 && is_close(first_law->eps2, second_law->eps2)) {
    contract.fixed_eps2 = find_shortest_decimal(first_law->eps2, tolerance);
    clauses.push_back(fmt::format("eps^2 is always {}", *contract.fixed_eps2));
  }
  if (first_law->g < 0) flip_sign_convention(contract, FieldOutput::acceleration);
  Problem without_potential = example;
  without_potential.potential_requested = false;
  if (clauses.empty() || !context.is_passing_under(contract, without_potential)) return std::nullopt;
  return make_explanation(has_constant_g ? FaultKind::gravitational_constant : FaultKind::softening,
                          join_strings(clauses, " and ") + ", whatever is passed",
                          make_replacement_patch(contract), example);
}

std::optional<Explanation> diagnose_wrong_factor(DiagnosisContext& context) {
  const auto is_close = [](double a, double b) { return std::abs(a / b - 1) < 5e-3; };
  const Problem example = context.make_nominal_problem(context.choose_small_body_count());
  if (!context.is_failing(example)) return std::nullopt;
  const std::size_t body_count = context.choose_distinguishing_body_count();
  const std::optional<double> factor = measure_acceleration_factor(context, body_count);
  if (!factor || is_close(*factor, 1)) return std::nullopt;

  std::string message = fmt::format("every acceleration is {:.4g} times the expected value", *factor);
  const std::size_t larger_count = context.get_domain().round_body_count(2 * body_count);
  for (const double excluded_count : {1, 0}) {
    if (larger_count <= body_count || !is_close(*factor, 1 / (body_count - excluded_count))) continue;
    const double larger_factor = measure_acceleration_factor(context, larger_count).value_or(0);
    if (!is_close(larger_factor, 1 / (larger_count - excluded_count))) continue;
    message = excluded_count == 0 ? "the sum is divided by N" : "the sum is divided by N - 1";
  }
  return make_explanation(FaultKind::factor, message, {}, example);
}

}  // namespace plumbline::properties::diagnostics
