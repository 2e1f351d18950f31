#pragma once

#include <vector>

#include "tests/test_kernels/test_kernel.hpp"

namespace plumbline::test {

std::vector<TestKernel> list_correct_trees();
std::vector<TestKernel> list_faulty_trees();

}  // namespace plumbline::test
