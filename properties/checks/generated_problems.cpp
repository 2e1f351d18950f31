// Properties of a single call on a generated problem.
#include "properties/checks/generated_problems.hpp"

#include "properties/checks/checks.hpp"
#include "properties/execution/errors.hpp"
#include "properties/inputs/property_runner.hpp"

namespace plumbline::properties::checks {

void check_generated_problems(CheckContext& context, const std::function<void(Problem, Random&)>& property,
                              std::size_t case_count_factor) {
  const bool thorough = context.get_config().thorough;
  const PropertyConfig config{
      .seed = context.make_random().next_u64(),
      .sample_count = context.get_domain().limit_case_count(case_count_factor * (thorough ? 200 : 16)),
      .max_body_count = thorough ? 300UZ : 80UZ};
  const auto run_sample = [&](PropertySample sample) {
    Random random(sample.seed);
    sample.config.body_count = context.get_domain().round_body_count(sample.config.body_count);
    context.set_case_name(get_enum_name(sample.config.family));
    const std::optional<Problem> problem = context.adapt_problem(
        generate_problem(sample.config, get_coarsest_precision(context.get_contract()), random));
    try {
      if (problem) property(*problem, random);
      return true;
    } catch (const CheckTerminated&) {
      return false;
    }
  };
  // Each failure overwrites the previous one in the context, so the smallest counterexample remains.
  if (!check_property(config, run_sample)) throw CheckTerminated();
}

void check_oracle_agreement(CheckContext& context) {
  const auto expect_agreement = [&](Problem problem, Random&) {
    context.expect_test_case({.problem = std::move(problem)});
  };
  check_generated_problems(context, expect_agreement, 6);
}

void check_potential(CheckContext& context) {
  const auto expect_agreement = [&](Problem problem, Random&) {
    problem.potential_requested = true;
    context.expect_test_case({.problem = std::move(problem)});
  };
  check_generated_problems(context, expect_agreement, 2);
}

void check_net_force(CheckContext& context) {
  check_generated_problems(context, [&](const Problem& problem, Random&) {
    const std::optional<Evaluation> evaluation = context.evaluate_field(problem);
    if (!evaluation) return;
    // The exact sums are 0, so the sums of the errors equal the kernel's sums, without cancellation.
    Vec3 force, force_bound, torque, torque_bound;
    for (const ExpectedValue& expected : context.get_expected_field(problem)) {
      const Body& body = problem.bodies[expected.body];
      const Vec3 error = body.mass * compute_error(evaluation->field.acceleration[expected.body],
                                                   expected.force.acceleration);
      const Vec3 bound = body.mass * evaluation->compute_acceleration_bound(expected);
      const Vec3 lever_arm = body.position - problem.bodies[0].position;
      force += error;
      force_bound += bound;
      torque += cross(lever_arm, error);
      torque_bound += compute_cross_product_bound(lever_arm, bound);
    }
    Comparison comparison;
    comparison.add("net force ", {}, {}, force, force_bound);
    comparison.add("net torque ", {}, {}, torque, torque_bound);
    context.record_comparison(comparison, problem);
  });
}

}  // namespace plumbline::properties::checks
