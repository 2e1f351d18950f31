#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "properties/bounds/pair_sums.hpp"
#include "properties/execution/check_context.hpp"
#include "properties/inputs/generators.hpp"
#include "properties/suite/registry.hpp"
#include "tests/properties/checks/test_kernel_lookup.hpp"

namespace plumbline::properties {
namespace {

using test::look_up_test_kernel;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

CheckResult run_on_snapshot(const test::TestKernel& test_kernel, const Problem& snapshot,
                            std::string_view check_name = "snapshot", double max_pair_count = 1e9) {
  ReferenceCache reference_cache(max_pair_count, {});
  test::InProcessKernel kernel(test_kernel);
  KernelUnderTest adapter(kernel);
  const Check& check = *std::ranges::find(list_checks(), check_name, &Check::name);
  return CheckContext::run_check(check, adapter, reference_cache, {.snapshot = snapshot});
}

Problem make_snapshot(std::size_t body_count) {
  Random random(1);
  return make_nominal_problem(body_count, random);
}

test::TestKernel modify_output(test::TestKernel kernel, const test::ForceFunction& modify_field) {
  kernel.forces = [compute_forces = kernel.forces, modify_field](const Problem& problem, Field& field) {
    compute_forces(problem, field);
    modify_field(problem, field);
  };
  return kernel;
}

TEST(Snapshot, KernelReceivesUnitsAndLawOutsideSafeRange) {
  const Problem snapshot = scale_problem(make_snapshot(20), 1e9, 1e20);
  Problem received;
  const auto kernel = modify_output(look_up_test_kernel("plain-f32"),
                                    [&](const Problem& problem, Field&) { received = problem; });

  EXPECT_EQ(run_on_snapshot(kernel, snapshot).verdict, Verdict::pass);
  EXPECT_EQ(received.bodies, round_to_precision(snapshot.bodies, Precision::f32));
  EXPECT_EQ(received.law, round_to_precision(snapshot.law, Precision::f32));
  EXPECT_EQ(run_on_snapshot(look_up_test_kernel("root-of-12-bits"), snapshot).verdict, Verdict::fail);
}

TEST(Snapshot, IsUncheckedIfContractExcludesIt) {
  Problem snapshot = make_snapshot(20);
  snapshot.law = {.g = 2, .eps2 = 0};
  snapshot.bodies[3].mass = 0;
  const std::vector<std::pair<Contract, std::string>> cases{{{.n_max = 8}, "at most N = 8"},
                                                            {{.needs_softening = true}, "needs_softening"},
                                                            {{.needs_mass = true}, "massless"},
                                                            {{.fixed_g = 1}, "fixed_G = 1"},
                                                            {{.fixed_eps2 = 0.25}, "fixed_eps2 = 0.25"},
                                                            {{.fixed_mass = 1}, "fixed_mass = 1"},
                                                            {{.rsqrt_ulps = 1.4e15}, "zeros could pass"}};
  test::TestKernel kernel = look_up_test_kernel("plain-f64");

  for (const auto& [contract, reason] : cases) {
    kernel.contract = contract;
    EXPECT_THAT(run_on_snapshot(kernel, snapshot).unchecked_inputs, ElementsAre(HasSubstr(reason)));
  }
}

TEST(Snapshot, PaddingIsReportedAndSquaredEpsMatchesFixedEps2) {
  Problem snapshot = make_snapshot(20);
  snapshot.law.eps2 = 0.1 * 0.1;
  test::TestKernel kernel = look_up_test_kernel("plain-f64");
  kernel.contract = {.n_multiple = 16, .fixed_eps2 = 0.01};

  const CheckResult result = run_on_snapshot(kernel, snapshot);

  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_THAT(result.limits, ElementsAre(HasSubstr("padded to N = 32")));
}

TEST(Snapshot, BodyOutsideSampleIsHeldToFinitenessAndNetForce) {
  Problem snapshot = make_snapshot(1000);
  const std::vector<std::size_t> sample = sample_targets(1000, 256);
  std::size_t index = 0;
  while (std::ranges::contains(sample, index)) ++index;
  // A tight pair outside the sample dominates the rounding error of the net force.
  snapshot.law.eps2 = 0;
  snapshot.bodies[index].position = snapshot.bodies[index + 1].position + Vec3{1e-4, 0, 0};
  const auto run_with_factor = [&](double factor) {
    const auto kernel = modify_output(look_up_test_kernel("plain-f64"), [&](const Problem&, Field& field) {
      field.acceleration[index] = factor * field.acceleration[index];
    });
    return run_on_snapshot(kernel, snapshot, "snapshot", 1);
  };

  EXPECT_EQ(run_with_factor(1).verdict, Verdict::pass);
  EXPECT_THAT(run_with_factor(1).limits, ElementsAre("the snapshot was sampled at 256 of 1000 bodies"));
  EXPECT_THAT(run_with_factor(NAN).detail, HasSubstr("nan"));
  EXPECT_THAT(run_with_factor(1.0001).detail, HasSubstr("net force"));
  EXPECT_EQ(run_on_snapshot(look_up_test_kernel("plain-f32"), snapshot, "snapshot", 1).verdict,
            Verdict::pass);
}

TEST(Snapshot, LargeOneRaisesPairLimit) {
  EXPECT_GE(choose_max_pair_count({.snapshot = Problem{.bodies = Bodies(70000)}}), 70000.0 * 70000);
}

TEST(Snapshot, PairSumBoundIsWithinSmallFactorOfExactSum) {
  Problem snapshot = make_snapshot(300);
  snapshot.law.eps2 = 0;
  double exact_sum = 0;
  for (const Body& target : snapshot.bodies) {
    for (const Body& source : snapshot.bodies) {
      const Vec3 offset = source.position - target.position;
      if (&source != &target) exact_sum += snapshot.law.g * target.mass * source.mass / dot(offset, offset);
    }
  }

  EXPECT_THAT(compute_pair_sum_bounds(snapshot).force / exact_sum,
              testing::AllOf(testing::Ge(1), testing::Le(3)));
}

TEST(Snapshot, TreeFailsIfItReturnsZerosOnIt) {
  const Problem snapshot = make_snapshot(21);
  test::TestKernel tree = look_up_test_kernel("textbook");
  tree.contract.n_max = 64;
  const auto faulty_tree = modify_output(tree, [](const Problem& problem, Field& field) {
    if (problem.bodies.size() == 21) std::ranges::fill(field.acceleration, Vec3{});
  });

  const CheckResult result = run_on_snapshot(tree, snapshot, "tree-accuracy");

  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_THAT(result.limits, Contains(HasSubstr("held only to a median error")));
  EXPECT_EQ(run_on_snapshot(faulty_tree, snapshot, "tree-accuracy").verdict, Verdict::fail);
}

}  // namespace
}  // namespace plumbline::properties
