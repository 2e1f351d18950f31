#include <algorithm>

#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"
#include "tests/simulators/cuda/kernels/cases.hpp"

namespace plumbline::test {
namespace {

using Kind = KernelFault::Kind;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::unique_ptr<Kernel> open_faults_plugin() {
  return open_on_simulator(get_source_path("tests/simulators/cuda/kernels/faults.toml"));
}

/// Matches a message that cites every line of faults.cu whose comment has `case_name`.
testing::Matcher<std::string> contains_marked_lines(const std::string& case_name) {
  const std::string source = read_project_file("tests/simulators/cuda/kernels/faults.cu");
  std::vector<testing::Matcher<std::string>> line_matchers;
  for (std::size_t offset = 0; (offset = source.find("// " + case_name + ": ", offset)) != std::string::npos;
       ++offset) {
    const auto line = 1 + std::ranges::count(std::string_view(source).substr(0, offset), '\n');
    line_matchers.emplace_back(testing::ContainsRegex("faults.cu:" + std::to_string(line) + "([^0-9]|$)"));
  }
  return testing::AllOfArray(line_matchers);
}

class CorrectIdiom : public testing::TestWithParam<std::string_view> {};

TEST_P(CorrectIdiom, ComputesExpectedResultsWithoutFalsePositive) {
  const auto kernel = open_on_simulator(get_source_path("tests/simulators/cuda/kernels/idioms.toml"));
  const Problem problem = make_case_problem(idiom_names, GetParam());

  kernel->compute_forces(problem);

  EXPECT_EQ(kernel->run_sanitizer(problem, 1, false), "the CUDA simulator's race detector");
}

INSTANTIATE_TEST_SUITE_P(CudaSimulator, CorrectIdiom, testing::ValuesIn(idiom_names),
                         [](const auto& test_info) { return std::string(test_info.param); });

struct FaultCase {
  std::string name;
  Kind expected_kind;
  std::string expected_text;
};

class FaultyKernel : public testing::TestWithParam<FaultCase> {};

TEST_P(FaultyKernel, IsReportedWithSourceLines) {
  const FaultCase& fault = GetParam();
  const auto kernel = open_faults_plugin();

  EXPECT_THAT([&] { kernel->run_sanitizer(make_case_problem(fault_names, fault.name), 1, false); },
              throws_kernel_fault(fault.expected_kind,
                                  AllOf(HasSubstr(fault.expected_text), contains_marked_lines(fault.name))));
}

INSTANTIATE_TEST_SUITE_P(
    CudaSimulator, FaultyKernel,
    testing::ValuesIn(std::vector<FaultCase>{
        {"missing_barrier", Kind::race, "no __syncthreads between"},
        {"missing_second_barrier", Kind::race, "shared memory 'tile' (256 bytes)"},
        {"missing_warp_barrier", Kind::race, "or __syncwarp between"},
        {"lockstep_reduction", Kind::race, "or __syncwarp between"},
        {"half_warp_barrier", Kind::race, "or __syncwarp between"},
        {"partial_sum_read", Kind::race, "atomically updated"},
        {"missing_fence", Kind::race, "no synchronization between the two blocks"},
        {"inter_block_race", Kind::race, "thread 0 of block 1"},
        {"shared_overflow", Kind::out_of_bounds, "byte 252 of shared memory 'tile' (252 bytes)"},
        {"dynamic_shared_overflow", Kind::out_of_bounds, "byte 252 of dynamic shared memory"},
        {"global_overflow", Kind::out_of_bounds, "byte 1024 of an allocation of 1024 bytes"},
        {"host_pointer", Kind::out_of_bounds, "not in any live device memory"},
        {"host_reads_device", Kind::out_of_bounds, "host code read device memory"},
        {"uninitialized_shared", Kind::uninitialized, "'masses'"},
        {"divergent_barrier", Kind::barrier, "divergent barrier"},
        {"wrong_mask", Kind::barrier, "mask 0xffffffff, but thread 20"},
        {"livelock", Kind::hang, "no thread will write"},
        {"trap", Kind::crash, "trapped"},
    }),
    [](const auto& test_info) { return test_info.param.name; });

TEST(CudaSimulator, IsReportedAsSimulated) {
  const auto kernel = open_faults_plugin();

  EXPECT_EQ(kernel->get_info().device_class, DeviceClass::simulated);
  EXPECT_EQ(kernel->get_info().device, "CUDA simulator");
}

TEST(CudaSimulator, DetectsAllocationOverflowWithoutRaceDetector) {
  const auto kernel = open_faults_plugin();

  EXPECT_THAT([&] { kernel->compute_forces(make_case_problem(fault_names, "global_overflow")); },
              throws_kernel_fault(Kind::out_of_bounds, HasSubstr("past the end")));
}

TEST(CudaSimulator, WaitForLaterBlockIsUnsupported) {
  const auto kernel = open_faults_plugin();

  EXPECT_THAT([&] { kernel->compute_forces(make_case_problem(fault_names, "wait_for_later_block")); },
              ThrowsMessage<UnsupportedFeatureError>(HasSubstr("waits for a later block")));
}

TEST(CudaSimulator, UnknownPtxInstructionIsUnsupported) {
  const auto kernel = open_faults_plugin();

  EXPECT_THAT([&] { kernel->compute_forces(make_case_problem(fault_names, "unknown_instruction")); },
              ThrowsMessage<UnsupportedFeatureError>(
                  AllOf(HasSubstr("bfind.u32"), contains_marked_lines("unknown_instruction"))));
}

class SimulatedExample : public CudaExample {
 protected:
  void run_race_detector() const { open_example()->run_sanitizer(make_sphere_problem(130), 0.125, false); }
};

TEST_F(SimulatedExample, UninitializedAccumulatorGivesHugeResult) {
  source = replace_text(source, "sum{}", "sum");

  EXPECT_LT(open_example()->advance_state(make_sphere_problem(2), {.dt = 1}).bodies[0].velocity.x, -1e38);
}

TEST_F(SimulatedExample, MissingBarrierAfterTileLoadIsRace) {
  source = replace_text(source, "__syncthreads();", "", 0);

  EXPECT_THAT([&] { run_race_detector(); },
              throws_kernel_fault(Kind::race, AllOf(HasSubstr("nbody.cu:18"), HasSubstr("nbody.cu:21"))));
}

TEST_F(SimulatedExample, MissingBarrierAfterTileLoopIsRace) {
  source = replace_text(source, "__syncthreads();", "", 1);

  EXPECT_THAT([&] { run_race_detector(); },
              throws_kernel_fault(Kind::race, HasSubstr("shared memory 'tile'")));
}

TEST_F(SimulatedExample, InPlacePositionUpdateIsRace) {
  manifest = replace_text(manifest, R"(moved = { fields = "x y z m", swap = "bodies" })", "");
  manifest = replace_text(manifest, R"("x y z m" })", R"("x y z m", role = "updated" })");
  manifest = replace_text(manifest, R"("moved")", R"("bodies")");

  EXPECT_THAT([&] { run_race_detector(); },
              throws_kernel_fault(Kind::race, AllOf(HasSubstr("buffer 'bodies'"), HasSubstr("two blocks"))));
}

}  // namespace
}  // namespace plumbline::test
