// The check `inspection`: the back end's detector of data races and invalid memory accesses.
#include <algorithm>
#include <array>

#include "properties/checks/checks.hpp"
#include "properties/execution/errors.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {
namespace {

struct SanitizerCase {
  std::size_t body_count = 0;
  bool is_softened = false;
  bool potential_requested = false;
};

/// A crash in a large problem is recorded as a plain force evaluation if that crashes too. The diagnosis has
/// a budget of too few sanitizer runs to bisect such a body count.
std::optional<TestCaseResult> inspect_problem(CheckContext& context, const Problem& problem) {
  const StepParameters step_parameters{.dt = context.get_domain().adapt_step_length(0x1p-6)};
  try {
    return context.expect_test_case({CaseKind::inspect, problem, step_parameters});
  } catch (const CheckTerminated&) {
    const std::optional<Failure>& failure = context.get_result().failure;
    const bool has_crashed = failure && failure->diagnosis && failure->diagnosis->fault == FaultKind::crash;
    if (has_crashed && problem.bodies.size() > default_sanitizer_body_count) context.evaluate_field(problem);
    throw;
  }
}

void run_sanitizer_case(CheckContext& context, const SanitizerCase& config, Random random) {
  Problem problem = make_nominal_problem(config.body_count, random);
  problem.potential_requested = config.potential_requested;
  problem.theta = config.is_softened ? context.get_contract().theta : 0;
  if (!config.is_softened) problem.law.eps2 = 0;
  const std::optional<Problem> adapted_problem = context.adapt_problem(problem);
  if (!adapted_problem) return;
  const std::optional<TestCaseResult> result = inspect_problem(context, *adapted_problem);
  if (!result) return;
  if (result->sanitizer_name.empty()) context.skip_check("this back end has no sanitizer for this device");
  context.get_result().detail = "under " + result->sanitizer_name;
}

}  // namespace

void check_with_sanitizer(CheckContext& context) {
  // One body, partial tiles and several tiles. Most sanitizers are too slow for larger sizes.
  constexpr std::array<std::size_t, 6> requested_counts{1, 33, 64, 130, 300, default_sanitizer_body_count};
  const std::vector<std::size_t> body_counts = context.get_domain().round_body_counts(requested_counts);
  std::size_t case_index = 0;
  for (const std::size_t body_count : body_counts) {
    for (const bool is_softened : {true, false}) {
      const SanitizerCase config{.body_count = body_count,
                                 .is_softened = is_softened,
                                 .potential_requested = is_softened == (body_count % 4 == 0)};
      run_sanitizer_case(context, config, context.make_random(case_index++));
    }
  }
  const KernelInfo& info = context.get_kernel().get_implementation().get_info();
  const std::size_t max_body_count = context.get_domain().round_body_count(
      std::max(info.sanitizer_body_count, default_sanitizer_body_count));
  if (max_body_count > body_counts.back()) {
    run_sanitizer_case(context,
                       {.body_count = max_body_count, .is_softened = true, .potential_requested = true},
                       context.make_random(case_index));
  }
}

}  // namespace plumbline::properties::checks
