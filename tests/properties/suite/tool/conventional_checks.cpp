#include "tests/properties/suite/tool/conventional_checks.hpp"

#include <algorithm>
#include <cmath>

#include "model/initial_conditions.hpp"
#include "oracle/invariants.hpp"
#include "properties/execution/composed_steps.hpp"
#include "properties/execution/kernel_under_test.hpp"

namespace plumbline::test {
namespace {

using properties::KernelUnderTest;

Problem make_plummer_problem(const KernelUnderTest& kernel, std::size_t body_count) {
  Random random(1, "customary");
  const properties::Domain& domain = kernel.get_domain();
  return *domain.adapt_problem({.bodies = plummer_sphere(domain.round_body_count(body_count), random),
                                .law = {.g = 1, .eps2 = 0.0025},
                                .theta = kernel.get_contract().theta});
}

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// The rule of NumPy's allclose for each component. NaN fails here, although some test suites let it pass.
bool is_within_tolerance(const Vec3& actual, const Vec3& expected, const Tolerance& tolerance) {
  return std::ranges::all_of(std::array{0UZ, 1UZ, 2UZ}, [&](std::size_t axis) {
    return std::abs(actual[axis] - expected[axis]) <=
           tolerance.absolute + tolerance.relative * std::abs(expected[axis]);
  });
}

bool check_positions_after_step(Kernel& kernel) {
  KernelUnderTest adapter(kernel);
  const Problem problem = make_plummer_problem(adapter, 4096);
  const Scheme scheme = adapter.get_contract().scheme.value_or(Scheme::kick_drift);
  const StepParameters step_parameters{.dt = adapter.get_domain().adapt_step_length(0.001)};
  const Bodies actual_bodies = adapter.advance_bodies(problem, scheme, step_parameters);
  const Bodies expected_bodies = properties::compute_reference_steps(problem, scheme, step_parameters);
  return std::ranges::equal(actual_bodies, expected_bodies, [](const Body& actual, const Body& expected) {
    return is_within_tolerance(actual.position, expected.position, {.absolute = 5e-4});
  });
}

/// The absolute tolerance is NumPy's default.
bool check_accelerations(Kernel& kernel, double relative_tolerance) {
  KernelUnderTest adapter(kernel);
  const Problem problem = make_plummer_problem(adapter, 4096);
  const Tolerance tolerance{.absolute = 1e-8, .relative = relative_tolerance};
  return std::ranges::equal(adapter.evaluate_field(problem).field.acceleration,
                            properties::compute_reference_accelerations(problem),
                            [&](const Vec3& actual, const Vec3& expected) {
                              return is_within_tolerance(actual, expected, tolerance);
                            });
}

bool check_energy_drift(Kernel& kernel) {
  KernelUnderTest adapter(kernel);
  const Contract& contract = adapter.get_contract();
  const Problem problem = make_plummer_problem(adapter, 512);
  const Bodies final_bodies = adapter.advance_bodies(problem, contract.scheme.value_or(Scheme::leapfrog),
                                                     {adapter.get_domain().adapt_step_length(0.001), 100});
  Problem final_state = problem;
  final_state.bodies = round_to_precision(final_bodies, get_working_precision(contract));
  if (!adapter.get_domain().contains_problem(final_state)) return false;
  const double initial_energy = oracle::compute_invariants(problem.bodies, problem.law).energy.hi;
  return std::abs(oracle::compute_invariants(final_bodies, problem.law).energy.hi / initial_energy - 1) <
         1e-3;
}

}  // namespace

const std::array<ConventionalCheck, 4> conventional_checks{{
    {"positions within 5e-4 after one step of 0.001", check_positions_after_step},
    {"`allclose`, rtol 1e-3", [](Kernel& kernel) { return check_accelerations(kernel, 1e-3); }},
    {"`allclose`, rtol 1e-4", [](Kernel& kernel) { return check_accelerations(kernel, 1e-4); }},
    {"energy drift under 1e-3 in 100 steps", check_energy_drift},
}};

}  // namespace plumbline::test
