#include "tests/impls/kernel_fixture.hpp"

#include <algorithm>

#include "model/initial_conditions.hpp"
#include "properties/execution/kernel_under_test.hpp"

namespace plumbline::test {

double BundledKernelTest::measure_max_error_ratio(const Problem& problem) const {
  properties::KernelUnderTest kernel(*kernel_);
  const auto evaluation = kernel.evaluate_field(problem);
  // The comparison skips an empty potential, so a missing one has to be detected here.
  if (problem.potential_requested) {
    EXPECT_EQ(evaluation.field.potential.size(), problem.bodies.size());
  }
  return properties::compare_evaluation(evaluation,
                                        properties::compute_expected_values(problem, get_contract()))
      .error_ratio;
}

Problem make_unsoftened_cube(std::size_t body_count) {
  Random random(body_count);
  Problem problem{.bodies = make_uniform_cube(body_count, random), .law = {.g = 1.25, .eps2 = 0}};
  for (std::size_t i = 0; i < body_count; ++i) {
    problem.bodies[i].position = round_to_precision(problem.bodies[i].position, Precision::f32);
    problem.bodies[i].mass = static_cast<double>(1 + i % 7);
  }
  return problem;
}

std::string make_test_name(std::string kernel_name) {
  std::ranges::replace(kernel_name, '-', '_');
  return kernel_name;
}

}  // namespace plumbline::test
