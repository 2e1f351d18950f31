// Kernels that read or write their values at the wrong indices.
#include <algorithm>

#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

ForceFunction transform_accelerations(ForceFunction forces,
                                      void (*modify_accelerations)(std::vector<Vec3>&)) {
  return [forces = std::move(forces), modify_accelerations](const Problem& problem, Field& field) {
    forces(problem, field);
    modify_accelerations(field.acceleration);
  };
}

/// Stores the accelerations as a structure of arrays.
void write_output_as_soa(std::vector<Vec3>& output) {
  const std::vector<Vec3> accelerations = output;
  for (std::size_t i = 0; i < accelerations.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t index = axis * accelerations.size() + i;
      output[index / 3][index % 3] = accelerations[i][axis];
    }
  }
}

/// Reads the positions as if they were a structure of arrays.
void read_positions_as_soa(Problem& problem) {
  const Bodies input = problem.bodies;
  for (std::size_t i = 0; i < input.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t index = axis * input.size() + i;
      problem.bodies[i].position[axis] = input[index / 3].position[index % 3];
    }
  }
}

void swap_x_and_y(std::vector<Vec3>& output) {
  for (Vec3& acceleration : output) std::swap(acceleration.x, acceleration.y);
}

void compute_prefix_sums(std::vector<Vec3>& output) {
  for (std::size_t i = 1; i < output.size(); ++i) output[i] += output[i - 1];
}

void sort_bodies_by_x(Problem& problem) {
  std::ranges::sort(problem.bodies, {}, [](const Body& body) { return body.position.x; });
}

}  // namespace

std::vector<TestKernel> list_layout_faults() {
  const ForceFunction float_forces = make_direct_sum(Precision::f32);
  return {
      make_faulty_kernel("output-in-planes", f32_contract, {"layout", "output is written as all x"},
                         transform_accelerations(float_forces, write_output_as_soa)),
      make_faulty_kernel("positions-in-planes", f32_contract, {"layout", "positions are read as all x"},
                         preprocess_input(read_positions_as_soa, float_forces)),
      make_faulty_kernel("all-in-planes", f32_contract, {"layout", "positions and the output"},
                         transform_accelerations(preprocess_input(read_positions_as_soa, float_forces),
                                                 write_output_as_soa)),
      make_faulty_kernel("x-and-y-exchanged", f32_contract, {"layout", "order y, x, z"},
                         transform_accelerations(float_forces, swap_x_and_y)),
      make_faulty_kernel("sort-not-undone", f64_contract, {"layout", "another order"},
                         preprocess_input(sort_bodies_by_x, make_direct_sum(Precision::f64))),
      make_faulty_kernel("sum-carried-over", f32_contract, {"stale-state", "between one target and the next"},
                         transform_accelerations(float_forces, compute_prefix_sums)),
  };
}

}  // namespace plumbline::test
