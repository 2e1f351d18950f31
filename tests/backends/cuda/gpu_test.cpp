#include "support/subprocess.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"
#include "tests/simulators/cuda/kernels/cases.hpp"

namespace plumbline::test {
namespace {

using Kind = KernelFault::Kind;
using testing::AllOf;
using testing::HasSubstr;

class CudaGpu : public CudaExample {
 protected:
  void SetUp() override {
    if (backends::list_devices(backends::BackendKind::cuda).size() == 1) GTEST_SKIP() << requires_gpu;
    if (!find_program("nvcc")) GTEST_SKIP() << requires_cuda_toolkit;
  }

  static std::unique_ptr<Kernel> open_on_gpu(const std::filesystem::path& manifest_path) {
    return backends::open_kernel(backends::read_manifest(manifest_path));
  }

  std::string run_default_sanitizers() const {
    return open_on_gpu(write_example())->run_sanitizer(make_sphere_problem(130), 0.125, false);
  }

  std::string run_thorough_sanitizers() const {
    return open_on_gpu(write_example())->run_sanitizer(make_sphere_problem(130), 0.125, true);
  }
};

// Running the simulator's test kernels on hardware validates their expected values.
TEST_F(CudaGpu, IdiomsGiveSameResultsAsInSimulator) {
  const auto kernel = open_on_gpu(get_source_path("tests/simulators/cuda/kernels/idioms.toml"));

  EXPECT_EQ(kernel->get_info().device_class, DeviceClass::gpu);
  for (const std::string_view name : idiom_names) {
    EXPECT_NO_THROW(kernel->compute_forces(make_case_problem(idiom_names, name))) << name;
  }
}

TEST_F(CudaGpu, RunsAndTimesEntry) {
  const State state = open_on_gpu(write_example())->advance_state(make_two_body_problem(), {.dt = 0.5});

  EXPECT_FLOAT_EQ(state.bodies[0].velocity.x, 2);
  EXPECT_GT(state.timing.device_seconds, 0);
}

TEST_F(CudaGpu, IllegalAddressIsOutOfBoundsFault) {
  source = replace_text(source, "velocities[i] = v;", "velocities[i + (1L << 40)] = v;");

  EXPECT_THAT([&] { open_on_gpu(write_example())->advance_state(make_sphere_problem(2), {.dt = 1}); },
              throws_kernel_fault(Kind::out_of_bounds, HasSubstr("illegal address")));
}

TEST_F(CudaGpu, SimulatorDetectsRace) {
  source = replace_text(source, "__syncthreads();", "", 1);

  EXPECT_THAT([&] { run_default_sanitizers(); },
              throws_kernel_fault(Kind::race, HasSubstr("no __syncthreads")));
}

TEST_F(CudaGpu, ComputeSanitizerDetectsRaceInSourceThatSimulatorCannotRun) {
  if (!run_thorough_sanitizers().contains("racecheck")) {
    GTEST_SKIP() << requires_cuda_toolkit << " completely: compute-sanitizer is missing or cannot attach";
  }
  source = replace_text(source, "const int i = blockIdx.x",
                        R"(asm volatile("pmevent 1;"); const int i = blockIdx.x)");
  source = replace_text(source, "__syncthreads();", "", 1);

  EXPECT_NO_THROW(run_default_sanitizers());
  EXPECT_THAT([&] { run_thorough_sanitizers(); },
              throws_kernel_fault(Kind::race, AllOf(HasSubstr("compute-sanitizer"), HasSubstr("nbody.cu:"))));
}

}  // namespace
}  // namespace plumbline::test
