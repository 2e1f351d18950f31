#pragma once

#include <vector>

#include "tests/test_kernels/test_kernel.hpp"

// Test kernels that were designed by a model that had seen neither the checks nor the other test kernels.
namespace plumbline::test {

std::vector<TestKernel> list_faulty_held_out_kernels();
std::vector<TestKernel> list_correct_held_out_kernels();

}  // namespace plumbline::test
