#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "tests/test_kernels/test_kernel.hpp"
#include "tests/test_kernels/trees/trees.hpp"

namespace plumbline::test {

inline TestKernel look_up_test_kernel(std::string_view name) {
  for (const auto list_kernels :
       {list_faulty_kernels, list_correct_kernels, list_faulty_trees, list_correct_trees}) {
    for (const TestKernel& test_kernel : list_kernels()) {
      if (test_kernel.name == name) return test_kernel;
    }
  }
  throw std::invalid_argument("no test kernel is named " + std::string(name));
}

}  // namespace plumbline::test
