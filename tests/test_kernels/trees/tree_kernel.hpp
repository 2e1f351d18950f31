#pragma once

#include "tests/test_kernels/test_kernel.hpp"
#include "tests/test_kernels/trees/tree_config.hpp"

namespace plumbline::test {

/// The kernel takes leapfrog steps if the contract has a scheme. Its expected diagnosis is left empty.
TestKernel make_tree_kernel(const TreeConfig& config);

}  // namespace plumbline::test
