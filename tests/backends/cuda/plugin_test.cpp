#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

TEST(CudaPlugin, FailedAllocationIsDeviceLimitUnlessInputIsSmall) {
  const TemporaryDirectory directory;
  directory.write("kernel.cu", R"(#include <plumbline/kernel.h>
int plumbline_forces(const plumbline_problem* problem, plumbline_field*) {
  void* memory = nullptr;
  return problem->theta != 0 || cudaMalloc(&memory, size_t{1} << 40) != cudaSuccess;
})");
  const auto kernel = open_on_simulator(directory.write(
      "kernel.toml",
      "name = 'huge-allocation'\nkind = 'plugin'\nsource = 'kernel.cu'\n[contract]\nprecision = 'f32'"));

  EXPECT_THROW(kernel->compute_forces({.bodies = Bodies(1000)}), DeviceLimitError);
  EXPECT_THROW(kernel->compute_forces({.bodies = Bodies(1000), .theta = 1}), KernelFault);
  EXPECT_THROW(kernel->compute_forces({.bodies = Bodies(2)}), KernelFault);
}

}  // namespace
}  // namespace plumbline::test
