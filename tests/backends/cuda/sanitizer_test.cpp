#include "backends/cuda/sanitizer.hpp"

#include "backends/cuda/sanitizer_output.hpp"
#include "support/system_info.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

using backends::cuda::find_first_sanitizer_fault;
using testing::EndsWith;

using ComputeSanitizer = CudaExample;

TEST_F(ComputeSanitizer, FailedToolIsNotListed) {
  source = replace_text(source, "const int i = blockIdx.x",
                        R"(if (threadIdx.x == 0 && !strcmp(getenv("TOOL") ?: "", "racecheck"))
    puts("========= Internal Sanitizer Error: Unable to allocate enough memory"); const int i = blockIdx.x)");
  write_script(directory, "compute-sanitizer",
               "export TOOL=$2\nwhile [ \"${1#--}\" != \"$1\" ]; do shift 2; done\nexec \"$@\"");
  const ScopedEnvironmentVariable path(
      "PATH", directory.path().string() + ":" + get_environment_variable("PATH", ""));
  const ScopedEnvironmentVariable cache("PLUMBLINE_CACHE", get_test_cache_directory());
  // nvcc would reject the calls of host functions with which the kernel imitates the tool.
  const ScopedEnvironmentVariable cudacxx("CUDACXX", "no-nvcc");
  const auto kernel = backends::cuda::add_compute_sanitizer(
      open_example(), backends::read_manifest(write_example()), "simulated");

  EXPECT_THAT(kernel->run_sanitizer(make_sphere_problem(2), 0.125, true),
              EndsWith("compute-sanitizer (memcheck, synccheck)"));
}

TEST(ComputeSanitizerOutput, InvalidAccessIsFaultWithToolMessage) {
  const auto fault = find_first_sanitizer_fault(
      "========= COMPUTE-SANITIZER\n========= Invalid __global__ read of size 4 bytes\n"
      "=========     at forces(float *)+0x70 in nbody.cu:12\n=========         Host Frame: main\n========= "
      "\n");

  ASSERT_TRUE(fault);
  EXPECT_EQ(fault->kind, KernelFault::Kind::out_of_bounds);
  EXPECT_THAT(fault->what(), EndsWith("nbody.cu:12"));
}

TEST(ComputeSanitizerOutput, RaceRequiresReadAccess) {
  const std::string prefix =
      "========= Error: Race reported between Write access at f()+0x10 in a.cu:3\n=========     and ";

  EXPECT_TRUE(find_first_sanitizer_fault(prefix + "Read access at f()+0x20 in a.cu:4 [4 hazards]\n"));
  EXPECT_FALSE(find_first_sanitizer_fault(prefix + "Write access at f()+0x10 in a.cu:3 [4 hazards]\n"));
}

}  // namespace
}  // namespace plumbline::test
