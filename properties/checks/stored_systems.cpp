// The checks `golden-forces` and `snapshot`, whose inputs come from files.
#include <fmt/core.h>

#include "properties/checks/checks.hpp"
#include "properties/checks/trajectory_cases.hpp"
#include "properties/execution/user_inputs.hpp"

namespace plumbline::properties::checks {
namespace {

/// Compares with the scenario's stored forces if it has the same inputs as `problem`, and otherwise with the
/// oracle. `scenario` may be null. Returns the expected values.
std::vector<ExpectedValue> compare_stored_system(CheckContext& context, const Problem& problem,
                                                 const Evaluation& evaluation,
                                                 const golden::Scenario* scenario) {
  const Contract& contract = context.get_contract();
  std::vector<ExpectedValue> expected_values = context.get_expected_field(problem);
  if (scenario != nullptr && problem.bodies == scenario->bodies && problem.law == scenario->law &&
      !contract.self_potential) {
    for (ExpectedValue& expected : expected_values) expected.force = scenario->forces[expected.body];
  }
  context.record_comparison(compare_direct_sum(evaluation, expected_values, problem, contract),
                            TestCase{.problem = problem});
  return expected_values;
}

/// Returns the expected values, or none if the input could not be run.
std::vector<ExpectedValue> check_user_input(CheckContext& context, const UserInput& input,
                                            const golden::Scenario* scenario = nullptr) {
  const std::optional<UserEvaluation> run = evaluate_user_input(context, input);
  if (!run) return {};
  std::vector<ExpectedValue> expected_values =
      compare_stored_system(context, run->problem, run->evaluation, scenario);
  std::vector<std::string>& limits = context.get_result().limits;
  if (expected_values.size() < run->problem.bodies.size()) {
    limits.push_back(fmt::format("{} was sampled at {} of {} bodies", input.name, expected_values.size(),
                                 run->problem.bodies.size()));
  }
  const double bound_width = compute_relative_bound_width(expected_values);
  const std::string width_text =
      fmt::format("error bound is {:.2g} times the median acceleration", bound_width);
  if (bound_width >= 1) {
    report_unchecked_input(context, input, fmt::format("its {}, so a field of zeros could pass", width_text));
  } else if (bound_width > max_informative_bound_width) {
    limits.push_back(fmt::format("on {} the {}", input.name, width_text));
  }
  return expected_values;
}

void check_bundled_scenario(CheckContext& context, const golden::Scenario& scenario) {
  Problem stored_problem = make_scenario_problem(scenario);
  stored_problem.potential_requested = true;
  const std::optional<Problem> problem = context.adapt_problem(std::move(stored_problem));
  const std::optional<Evaluation> evaluation = problem ? context.evaluate_field(*problem) : std::nullopt;
  if (evaluation) compare_stored_system(context, *problem, *evaluation, &scenario);
}

}  // namespace

void check_golden_forces(CheckContext& context) {
  ReferenceCache& references = context.get_reference_cache();
  for (const golden::Scenario& scenario : references.get_scenarios()) {
    context.set_case_name(scenario.name);
    if (references.is_user_scenario(scenario)) {
      check_user_input(context, make_golden_input(scenario), &scenario);
    } else {
      check_bundled_scenario(context, scenario);
    }
  }
  context.record_rms_error("rms_golden_error");
}

void check_snapshot(CheckContext& context) {
  const auto expected_values = check_user_input(context, make_snapshot_input(context.get_config()));
  if (expected_values.empty()) return;
  CheckResult& result = context.get_result();
  result.detail = fmt::format("{} bodies compared", expected_values.size());
  if (!is_bound_informative(expected_values)) result.verdict = Verdict::uninformative;
}

}  // namespace plumbline::properties::checks
