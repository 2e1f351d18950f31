// The checks `independence` and `determinism`, which detect state that persists between calls.
#include <algorithm>
#include <array>

#include "properties/checks/checks.hpp"
#include "properties/checks/single_step.hpp"
#include "properties/inputs/body_counts.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {
namespace {

/// Changes one input of `problem` at a time, using values from `replacement`, and calls `run_problem` after
/// each change. This detects a cache whose key omits that input.
template <class Function>
void vary_inputs(Problem& problem, const Problem& replacement, Function run_problem) {
  const auto get_middle_body = [&](std::size_t offset) -> Body& {
    return problem.bodies[(problem.bodies.size() / 2 + offset) % problem.bodies.size()];
  };
  const auto run_after_change = [&](auto apply_change) {
    apply_change();
    run_problem();
  };
  run_problem();
  run_problem();
  run_after_change([&] { problem.law.g = replacement.law.g; });
  run_after_change([&] { problem.law.eps2 = replacement.law.eps2; });
  run_after_change([&] { problem.potential_requested = true; });
  run_after_change([&] { get_middle_body(0).mass = replacement.bodies[0].mass; });
  run_after_change([&] { get_middle_body(0).position = replacement.bodies[0].position; });
  run_after_change([&] { get_middle_body(0).velocity = replacement.bodies[0].velocity; });
  // A swap preserves every sum that a kernel might use as a checksum of its input.
  run_after_change([&] { std::swap(get_middle_body(0).mass, get_middle_body(1).mass); });
  run_after_change([&] { std::swap(get_middle_body(0).position, get_middle_body(1).position); });
  run_after_change([&] { get_middle_body(0).mass = 0; });
  run_after_change([&] { problem.law.eps2 = 0; });
  run_after_change([&] { problem = replacement; });
  run_after_change([&] { problem.bodies.resize(std::max<std::size_t>(problem.bodies.size(), 2) - 1); });
}

/// Each call starts from the previous call's output with one input changed. This detects a kernel that reuses
/// the last field of the previous call.
void vary_inputs_between_steps(CheckContext& context, std::size_t body_count) {
  Random random = context.make_random(body_count + 1);
  Problem problem = make_nominal_step_problem(body_count, random);
  const Problem replacement = make_nominal_step_problem(body_count, random);
  const Scheme scheme = *context.get_contract().scheme;
  const StepParameters step_parameters{.dt = context.get_domain().adapt_step_length(0x1p-5)};
  vary_inputs(problem, replacement, [&] {
    const std::optional<Problem> state = context.adapt_problem(problem);
    const std::optional<StepResult> step =
        state ? run_single_step(context, *state, scheme, step_parameters.dt) : std::nullopt;
    if (!step) return;
    context.record_comparison(step->comparison, TestCase{CaseKind::step, *state, step_parameters});
    problem.bodies = step->after;
  });
}

}  // namespace

void check_statelessness(CheckContext& context) {
  // Decreasing sizes leave stale bodies past the end of the input in a reused buffer.
  for (const std::size_t requested_count : {300, 259, 40, 7, 2}) {
    const std::size_t body_count = context.get_domain().round_body_count(requested_count);
    Random random = context.make_random(requested_count);
    Problem problem = make_nominal_problem(body_count, random);
    vary_inputs(problem, make_nominal_problem(body_count, random), [&] { context.expect_forces(problem); });
  }
  if (context.get_contract().scheme)
    vary_inputs_between_steps(context, context.get_domain().round_body_count(40));
}

void check_determinism(CheckContext& context) {
  constexpr DeviceTable<std::size_t> max_body_counts{.simulated = 700, .cpu = 2053, .gpu = 70001};
  const std::array<std::size_t, 4> requested_counts{5, 67, 300,
                                                    max_body_counts[context.get_kernel().get_device_class()]};
  for (const std::size_t body_count : context.get_domain().round_body_counts(requested_counts)) {
    Random random = context.make_random(body_count);
    Problem problem = make_nominal_problem(body_count, random);
    problem.potential_requested = body_count % 2 == 1;
    problem.theta = context.get_contract().theta;
    if (const auto adapted_problem = context.adapt_problem(problem)) {
      context.expect_test_case({CaseKind::repeat, *adapted_problem});
    }
  }
}

}  // namespace plumbline::properties::checks
