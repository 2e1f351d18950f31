// Faults that occur only in an edge case of the domain, which a contract may exclude.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/bounds/spacing.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/size_search.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// `experiment`, if given, is the one that showed the fault.
Explanation explain_edge_case(FaultKind fault, std::string condition, ContractPatch patch,
                              const std::optional<Experiment>& experiment = {}) {
  const char* symptom = "the result is wrong";
  if (experiment && !std::isfinite(experiment->result.comparison.error_ratio)) {
    symptom = "the result is NaN or infinite";
  }
  if (experiment && experiment->result.fault) symptom = "the kernel has a runtime fault";
  Explanation explanation =
      make_explanation(fault, fmt::format("{} when {}", symptom, condition), std::move(patch));
  explanation.condition = std::move(condition);
  if (experiment) explanation.example = experiment->problem;
  return explanation;
}

void require_softening(Contract& contract) { contract.needs_softening = true; }

/// Applies each change to a copy of `passing_problem`, and returns the first experiment that fails.
std::optional<Experiment> find_failing_change(DiagnosisContext& context, const Problem& passing_problem,
                                              std::initializer_list<void (*)(Bodies&)> changes) {
  for (const auto apply_change : changes) {
    Problem problem = passing_problem;
    apply_change(problem.bodies);
    std::optional<Experiment> experiment = context.run_experiment(problem);
    if (experiment && experiment->has_failed()) return experiment;
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_zero_softening(DiagnosisContext& context, const Problem& unsoftened) {
  const std::optional<Experiment> experiment = context.run_experiment(unsoftened);
  if (!experiment) return std::nullopt;
  const TestCaseResult& result = experiment->result;
  if (!result.fault && std::isfinite(result.comparison.error_ratio)) return std::nullopt;
  return explain_edge_case(FaultKind::zero_softening,
                           result.fault ? "eps = 0" : "eps = 0, probably from a body's term with itself",
                           require_softening, experiment);
}

std::optional<Explanation> diagnose_zero_mass(DiagnosisContext& context, const Problem& passing_problem) {
  const auto experiment = find_failing_change(
      context, passing_problem,
      {[](Bodies& bodies) { bodies.front().mass = 0; }, [](Bodies& bodies) { bodies.back().mass = 0; },
       [](Bodies& bodies) { std::ranges::for_each(bodies, [](Body& body) { body.mass = 0; }); }});
  if (!experiment) return std::nullopt;
  return explain_edge_case(
      FaultKind::zero_mass, "a body is massless", [](Contract& contract) { contract.needs_mass = true; },
      experiment);
}

std::optional<Explanation> diagnose_coincident_bodies(DiagnosisContext& context,
                                                      const Problem& passing_problem) {
  const auto experiment =
      find_failing_change(context, passing_problem,
                          {[](Bodies& bodies) { bodies.back().position = bodies[0].position; },
                           [](Bodies& bodies) { bodies.back() = bodies[0]; }});
  if (!experiment) return std::nullopt;
  return explain_edge_case(
      FaultKind::coincident_bodies, "two softened bodies coincide",
      [](Contract& contract) { contract.needs_distinct = true; }, experiment);
}

std::optional<Explanation> diagnose_body_at_origin(DiagnosisContext& context,
                                                   const Problem& passing_problem) {
  const auto experiment = find_failing_change(context, passing_problem,
                                              {[](Bodies& bodies) { bodies.front().position = {}; },
                                               [](Bodies& bodies) { bodies.back().position = {}; }});
  if (!experiment) return std::nullopt;
  return explain_edge_case(FaultKind::padding, "a body is at the origin, where it may coincide with padding",
                           passing_problem.law.eps2 == 0 ? require_softening : ContractPatch{}, experiment);
}

std::optional<Explanation> diagnose_equal_values(DiagnosisContext& context, const Problem& passing_problem) {
  const auto experiment =
      find_failing_change(context, passing_problem,
                          {[](Bodies& bodies) { bodies.back().position.x = bodies[0].position.x; },
                           [](Bodies& bodies) { bodies.back().position.y = bodies[0].position.y; },
                           [](Bodies& bodies) { bodies.back().position.z = bodies[0].position.z; },
                           [](Bodies& bodies) { bodies.back().mass = bodies[0].mass; }});
  if (!experiment) return std::nullopt;
  return explain_edge_case(FaultKind::equal_values,
                           "two bodies share a coordinate or a mass, as if the self test compared values "
                           "instead of indices",
                           {}, experiment);
}

}  // namespace

std::optional<Explanation> diagnose_degenerate_input(DiagnosisContext& context) {
  const Problem& failing_problem = context.get_failing_problem();
  Problem problem = context.make_nominal_problem(context.choose_small_body_count());
  if (!context.is_passing(problem)) return std::nullopt;
  if (failing_problem.law.eps2 == 0) {
    problem.law.eps2 = 0;
    if (auto explanation = diagnose_zero_softening(context, problem)) return explanation;
    if (!context.is_passing(problem)) return std::nullopt;
  }
  // Any change of the input can trigger a precision fault, so only a large error indicates an edge case.
  constexpr double min_error_ratio = 64;
  const TestCaseResult& result = context.get_failing_result();
  if (!result.fault && result.comparison.error_ratio < min_error_ratio) return std::nullopt;
  if (std::ranges::contains(failing_problem.bodies, 0.0, &Body::mass)) {
    if (auto explanation = diagnose_zero_mass(context, problem)) return explanation;
  }
  if (auto explanation = diagnose_body_at_origin(context, problem)) return explanation;
  if (auto explanation = diagnose_equal_values(context, problem)) return explanation;
  if (!has_coincident_bodies(failing_problem.bodies)) return std::nullopt;
  return diagnose_coincident_bodies(context, problem);
}

std::optional<Explanation> diagnose_unsoftened_self_term(DiagnosisContext& context) {
  const std::optional<Experiment> single_body = context.run_experiment(context.make_nominal_problem(1));
  if (!has_output(single_body) || std::isfinite(single_body->result.comparison.error_ratio))
    return std::nullopt;
  // If a larger system passes, the fault depends on the body count instead.
  if (!context.is_failing(context.make_nominal_problem(256))) return std::nullopt;
  return make_explanation(FaultKind::self_term,
                          "every result is NaN or infinite, probably from a sum that was never set to 0, or "
                          "from a body's term with itself without softening",
                          {}, single_body->problem);
}

std::optional<Explanation> diagnose_unsupported_size(DiagnosisContext& context) {
  if (const auto tile_size = find_tile_size(context)) {
    return explain_edge_case(FaultKind::size, fmt::format("N is not a multiple of {}", *tile_size),
                             make_tile_patch(tile_size));
  }
  if (!context.is_failing(context.make_representative_problem(context.get_failing_body_count()))) {
    return std::nullopt;
  }
  if (const auto n_min = find_min_passing_size(context)) {
    return explain_edge_case(FaultKind::size, fmt::format("N is below {}", *n_min),
                             [n_min](Contract& contract) { contract.n_min = *n_min; });
  }
  if (const auto n_max = find_max_passing_size(context)) {
    return explain_edge_case(FaultKind::size, fmt::format("N is above {}", *n_max),
                             [n_max](Contract& contract) { contract.n_max = n_max; });
  }
  return std::nullopt;
}

std::optional<Explanation> diagnose_unrequested_potential(DiagnosisContext& context) {
  Problem problem = context.get_failing_problem();
  if (problem.potential_requested || !context.get_kernel_under_test().computes_potential())
    return std::nullopt;
  problem.potential_requested = true;
  if (!context.is_passing(problem)) return std::nullopt;
  return explain_edge_case(FaultKind::potential, "the potential is not requested and its pointer is null",
                           {});
}

std::optional<Explanation> diagnose_single_code_path(DiagnosisContext& context) {
  const Problem example = context.make_representative_problem(context.choose_small_body_count());
  if (!context.is_failing(example)) return std::nullopt;
  const bool is_softened = example.law.eps2 > 0;
  Problem other_softening = example;
  other_softening.law.eps2 = is_softened ? 0 : context.make_nominal_problem(1).law.eps2;
  if (context.is_passing(other_softening)) {
    if (!is_softened) {
      return make_explanation(FaultKind::zero_softening, "the result is wrong when eps = 0",
                              require_softening, example);
    }
    return make_explanation(FaultKind::softening,
                            "the softening is not Plummer's: the result is right only when eps = 0", {},
                            example);
  }
  Problem without_potential = example;
  without_potential.potential_requested = false;
  if (!example.potential_requested || !context.is_passing(without_potential)) return std::nullopt;
  return make_explanation(FaultKind::potential,
                          context.get_failing_output() == FieldOutput::potential
                              ? "the potential is wrong, though the accelerations are right"
                              : "the accelerations are wrong only when the potential is requested",
                          {}, example);
}

}  // namespace plumbline::properties::diagnostics
