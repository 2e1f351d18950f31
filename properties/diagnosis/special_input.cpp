// Faults that the nominal problem does not show. These hypotheses analyze the failing input itself.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/problem_parts.hpp"
#include "support/text.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// A clause about a special property of the pair, or an empty string.
std::string format_pair_property(const Body& target, const Body& source) {
  const Vec3 offset = source.position - target.position;
  if (offset == Vec3{}) return ", here two bodies that coincide";
  if (offset.x == 0 || offset.y == 0 || offset.z == 0) return ", here two bodies that share a coordinate";
  return target.mass == 0 ? ", here one whose target is massless" : "";
}

}  // namespace

std::optional<Explanation> diagnose_subtracted_self_term(DiagnosisContext& context) {
  constexpr FieldOutput output = FieldOutput::potential;
  const Problem& problem = context.get_failing_problem();
  if (context.get_failing_output() != output || problem.law.eps2 == 0) return std::nullopt;
  const Contract& contract = context.get_contract();
  const double relative_loss = (problem.bodies.size() + count_potential_roundoffs(contract)) *
                               get_unit_roundoff(get_coarsest_precision(contract));
  const auto is_explained = [&](const ExpectedValue& expected) {
    const Body& body = problem.bodies[expected.body];
    const double self_term = -evaluate_pair_term(make_pair_operands(body, body, problem.law), output).x;
    const double error =
        compute_output_error(context.get_failing_result().evaluation.field, expected, output).x;
    return std::abs(error) <= expected.bound.potential + relative_loss * self_term;
  };
  if (!std::ranges::all_of(context.load_expected_values(problem), is_explained)) return std::nullopt;
  // The error must also vanish if the self term is no larger than the other terms.
  Problem equal_terms = problem;
  equal_terms.law.eps2 = 0x1p12;
  for (Body& body : equal_terms.bodies) body.mass = 1;
  if (context.is_failing(equal_terms)) return std::nullopt;
  return make_explanation(
      FaultKind::self_term,
      "the potential loses digits, as if each body's term with itself were added and then "
      "subtracted");
}

std::optional<Explanation> diagnose_single_wrong_pair(DiagnosisContext& context) {
  const Problem& problem = context.get_failing_problem();
  const TestCaseResult& result = context.get_failing_result();
  const FieldOutput output = context.get_failing_output();
  const std::size_t target_index = *result.comparison.worst_mismatch->body;
  const ExpectedValue expected =
      compute_expected_values(problem, context.get_contract(), {&target_index, 1})[0];
  const Vec3 error = compute_output_error(result.evaluation.field, expected, output);
  const double bound = compute_output_bound(result.evaluation, expected, output);
  // An error near the bound could match a term by chance.
  constexpr double min_error_ratio = 8;
  if (!(norm(error) > min_error_ratio * bound)) return std::nullopt;
  const Body& target = problem.bodies[target_index];
  for (const Body& source : problem.bodies) {
    if (&source == &target) continue;
    const Vec3 term = evaluate_pair_term(make_pair_operands(target, source, problem.law), output);
    const bool is_missing = norm(error + term) <= bound;
    const bool is_doubled = norm(error - term) <= bound;
    if (!is_missing && !is_doubled) continue;
    return make_explanation(
        is_missing ? FaultKind::missing_sources : FaultKind::doubled_sources,
        fmt::format("on some inputs a pair is {}{}{}", is_missing ? "never summed" : "summed twice",
                    output == FieldOutput::potential ? " in the potential" : "",
                    format_pair_property(target, source)));
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_special_input(DiagnosisContext& context) {
  constexpr std::array parts{std::pair{ProblemPart::masses, "the masses"},
                             std::pair{ProblemPart::positions, "the positions"},
                             std::pair{ProblemPart::law, "G or eps"}};
  const Problem& failing_problem = context.get_failing_problem();
  const Problem nominal_problem = context.make_nominal_problem(failing_problem.bodies.size());
  if (!context.is_passing(nominal_problem)) return std::nullopt;
  std::vector<std::string> causes;
  for (const auto& [part, name] : parts) {
    if (context.is_passing(replace_part(failing_problem, part, nominal_problem))) causes.emplace_back(name);
  }
  if (causes.empty()) return std::nullopt;
  const double error = context.compute_max_relative_error({failing_problem, context.get_failing_result()});
  const std::string symptom = std::isfinite(error)
                                  ? fmt::format("has an error of {:.1g} relative to its terms", error)
                                  : "gives NaN or infinity";
  return make_explanation(FaultKind::special_input,
                          fmt::format("a special-case code path or a loss of digits depends on {}: a generic "
                                      "system of this size passes, and this one {}",
                                      join_strings(causes, " and "), symptom));
}

}  // namespace plumbline::properties::diagnostics
