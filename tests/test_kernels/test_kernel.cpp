#include "tests/test_kernels/test_kernel.hpp"

#include <ostream>

#include "model/poison.hpp"
#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {

void PrintTo(const TestKernel& kernel, std::ostream* stream) {
  for (const char character : kernel.name) *stream << (character == '-' ? '_' : character);
}

std::vector<TestKernel> list_faulty_kernels() {
  return concatenate_kernels({list_indexing_faults(), list_layout_faults(), list_law_faults(),
                              list_arithmetic_faults(), list_state_faults(), list_step_faults()});
}

InProcessKernel::InProcessKernel(TestKernel kernel)
    : info_{.name = kernel.name, .contract = kernel.contract, .has_forces = kernel.forces != nullptr},
      initial_kernel_(kernel),
      current_kernel_(std::move(kernel)) {}

Field InProcessKernel::compute_forces(const Problem& problem) {
  Field field;
  field.acceleration.assign(problem.bodies.size(), {get_poison(), get_poison(), get_poison()});
  field.potential.assign(problem.potential_requested ? problem.bodies.size() : 0, get_poison());
  current_kernel_.forces(problem, field);
  return field;
}

State InProcessKernel::advance_state(const Problem& problem, const StepParameters& step_parameters) {
  Problem state = problem;
  state.potential_requested = false;
  current_kernel_.steps(state, step_parameters);
  return {.bodies = std::move(state.bodies)};
}

}  // namespace plumbline::test
