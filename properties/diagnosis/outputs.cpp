// Outputs that are not a function of the input alone.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/poison.hpp"
#include "properties/diagnosis/formatting.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/problem_parts.hpp"
#include "properties/diagnosis/size_search.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// The bodies for which a component of `output` satisfies `is_match`.
std::vector<std::size_t> find_matching_bodies(const Field& field, FieldOutput output,
                                              bool (*is_match)(double)) {
  std::vector<std::size_t> bodies;
  for (std::size_t i = 0; i < field.acceleration.size(); ++i) {
    const Vec3 value = get_actual_output(field, i, output);
    if (is_match(value.x) || is_match(value.y) || is_match(value.z)) bodies.push_back(i);
  }
  return bodies;
}

/// The name of the body's unwritten value, unless several components of its acceleration are unwritten.
std::optional<std::string> get_unwritten_value_name(const Field& field, std::size_t body,
                                                    FieldOutput output) {
  if (output == FieldOutput::potential) return "the potential";
  std::string axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (is_unwritten(field.acceleration[body][axis])) axes += "xyz"[axis];
  }
  return axes.size() == 1 ? std::optional("a" + axes) : std::nullopt;
}

std::string format_unwritten_targets(const Field& field, FieldOutput output,
                                     std::optional<std::size_t> tile_size) {
  const IndexSet targets{find_matching_bodies(field, output, is_unwritten), field.acceleration.size(),
                         tile_size};
  const bool has_all_targets = targets.indices.size() == targets.body_count;
  if (const auto name = get_unwritten_value_name(field, targets.indices[0], output)) {
    return fmt::format("{} of {} target is never written", *name, has_all_targets ? "every" : "some");
  }
  if (has_all_targets) return "nothing is written to the output";
  return format_index_set(targets, "target") + " never written";
}

/// The part of the previous call's problem that, substituted into the failing one, reproduces the output.
const char* identify_stale_part(const DiagnosisContext& context) {
  constexpr std::array parts{
      std::pair{ProblemPart::law, "G or eps"}, std::pair{ProblemPart::masses, "masses"},
      std::pair{ProblemPart::positions, "positions"}, std::pair{ProblemPart::bodies, "the bodies"}};
  const TestCase& test_case = context.get_failing_case();
  const TestCaseResult& result = context.get_failing_result();
  if (test_case.kind != CaseKind::forces || result.fault) return "state";
  for (const auto& [part, name] : parts) {
    const Problem problem = replace_part(test_case.problem, part, test_case.previous_calls.back());
    if (!context.get_domain().contains_problem(problem)) continue;
    if (compare_evaluation(result.evaluation, context.load_expected_values(problem)).is_within_bounds())
      return name;
  }
  return "state";
}

}  // namespace

std::optional<Explanation> diagnose_varying_output(DiagnosisContext& context) {
  constexpr double min_difference_in_bounds = 64;
  const std::optional<TestCaseResult> repetition = context.run_within_budget(context.get_failing_case());
  if (!repetition || repetition->fault) return std::nullopt;
  const std::vector<Vec3>& first_output = context.get_failing_result().evaluation.field.acceleration;
  const std::vector<Vec3>& second_output = repetition->evaluation.field.acceleration;
  const auto has_changed = [&](const ExpectedValue& expected) {
    return norm(second_output[expected.body] - first_output[expected.body]) >
           min_difference_in_bounds * norm(expected.bound.acceleration);
  };
  if (std::ranges::none_of(context.load_expected_values(context.get_failing_problem()), has_changed)) {
    return std::nullopt;
  }
  return make_explanation(
      FaultKind::race,
      "equal inputs give results that differ by far more than rounding: a race, or a read "
      "of memory that this call did not write");
}

std::optional<Explanation> diagnose_unwritten_output(DiagnosisContext& context) {
  const FieldOutput output = context.get_failing_output();
  Field field = context.get_failing_result().evaluation.field;
  if (!find_matching_bodies(field, output, is_uninitialized_sum).empty()) {
    return make_explanation(FaultKind::stale_state,
                            fmt::format("the {} is added to without being cleared first (if host code clears "
                                        "a device's buffer, give it role = \"zeroed\")",
                                        output == FieldOutput::potential ? "potential" : "output"));
  }
  if (find_matching_bodies(field, output, is_unwritten).empty()) return std::nullopt;

  const std::optional<std::size_t> tile_size = find_tile_size(context);
  const std::size_t pattern_body_count = choose_pattern_body_count(context, tile_size);
  if (pattern_body_count > context.get_failing_body_count()) {
    const auto experiment = context.run_experiment(context.make_representative_problem(pattern_body_count));
    if (experiment && !find_matching_bodies(experiment->get_field(), output, is_unwritten).empty()) {
      field = experiment->get_field();
    }
  }
  return make_explanation(FaultKind::unwritten_targets, format_unwritten_targets(field, output, tile_size),
                          make_tile_patch(tile_size));
}

std::optional<Explanation> diagnose_uninitialized_sum(DiagnosisContext& context) {
  Problem force_free = context.make_nominal_problem(1);
  if (force_free.bodies.size() > 1) force_free = scale_problem(force_free, 1, 0);
  const std::optional<Experiment> original = context.run_experiment(force_free);
  if (!has_output(original) || !original->has_failed()) return std::nullopt;
  // Padding with mass also accelerates the bodies, but that acceleration changes with their position.
  const std::optional<Experiment> translated =
      context.run_experiment(translate_problem(force_free, {1, 2, 3}));
  const std::vector<Vec3>& accelerations = original->get_field().acceleration;
  if (!has_output(translated) || accelerations[0] == Vec3{}) return std::nullopt;
  if (accelerations != translated->get_field().acceleration) return std::nullopt;
  if (context.load_expected_values(original->problem)[0].magnitude.potential > 0) return std::nullopt;
  return make_explanation(FaultKind::uninitialized,
                          "the sum does not start from 0: a body without sources gets a nonzero acceleration",
                          {}, original->problem);
}

Explanation diagnose_stale_state(DiagnosisContext& context) {
  return make_explanation(
      FaultKind::stale_state,
      fmt::format("the kernel keeps {} from an earlier call: it is right in a fresh process",
                  identify_stale_part(context)));
}

}  // namespace plumbline::properties::diagnostics
