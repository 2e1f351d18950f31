#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"
#include "tests/simulators/cuda/kernels/rule_cases.hpp"

namespace plumbline::test {
namespace {

using Kind = KernelFault::Kind;
using testing::ContainsRegex;

struct RuleCase {
  const char* name;
  Kind expected_kind;
  const char* expected_pattern;
};

#define MAKE_RULE_CASE(name, kind, pattern) RuleCase{#name, Kind::kind, pattern},
constexpr std::array rule_cases{PLUMBLINE_RULE_CASES(MAKE_RULE_CASE)};

class CudaRule : public testing::TestWithParam<std::size_t> {
 protected:
  static Problem make_problem(bool is_faulty) {
    return {.bodies = Bodies(1),
            .law = {.eps2 = is_faulty ? 1.0 : 0.0},
            .theta = static_cast<double>(GetParam())};
  }

  std::unique_ptr<Kernel> kernel =
      open_on_simulator(get_source_path("tests/simulators/cuda/kernels/rules.toml"));
};

TEST_P(CudaRule, CorrectFormPasses) {
  EXPECT_NO_THROW(kernel->compute_forces(make_problem(false)));
  EXPECT_NO_THROW(kernel->run_sanitizer(make_problem(false), 1, false));
}

TEST_P(CudaRule, FaultyFormIsReported) {
  const RuleCase& rule = rule_cases[GetParam()];

  EXPECT_THAT([&] { kernel->run_sanitizer(make_problem(true), 1, false); },
              throws_kernel_fault(rule.expected_kind, ContainsRegex(rule.expected_pattern)));
}

INSTANTIATE_TEST_SUITE_P(CudaSimulator, CudaRule, testing::Range(std::size_t{0}, rule_cases.size()),
                         [](const auto& test_info) { return rule_cases[test_info.param].name; });

/// Opens one of the complete force kernels in programs/.
std::unique_ptr<Kernel> open_program(const std::string& name) {
  return open_on_simulator(get_source_path("tests/simulators/cuda/programs/" + name + ".toml"));
}

class FaultyProgram : public testing::TestWithParam<RuleCase> {};

TEST_P(FaultyProgram, IsReported) {
  const auto kernel = open_program(GetParam().name);

  EXPECT_THAT([&] { kernel->run_sanitizer(make_sphere_problem(70), 1, false); },
              throws_kernel_fault(GetParam().expected_kind, ContainsRegex(GetParam().expected_pattern)));
}

INSTANTIATE_TEST_SUITE_P(CudaSimulator, FaultyProgram,
                         testing::ValuesIn(std::vector<RuleCase>{
                             {"shared_opt_in_per_kernel", Kind::error_status, "1"},
                             {"misaligned_shared", Kind::out_of_bounds, "misaligned.*dynamic shared memory"},
                             {"block_scope_atomics", Kind::race, "only within its block"},
                             {"host_writes_constant", Kind::out_of_bounds,
                              "__constant__ variable 'c_eps2'.*host code wrote it"},
                             {"host_writes_device_variable", Kind::out_of_bounds,
                              "__device__ variable 'd_eps2'.*host code wrote it"},
                             {"kernel_reads_host_global", Kind::out_of_bounds, "the host variable 'h_eps2'"},
                             {"sync_in_capture", Kind::error_status, "1"},
                             {"host_reads_early", Kind::race,
                              "the host: cudaMemcpyAsync .*host code read it at host_reads_early.cu"},
                         }),
                         [](const auto& test_info) { return test_info.param.name; });

TEST(CudaSimulator, SymbolMayBePassedByAddress) {
  const auto kernel = open_program("symbol_by_address");

  EXPECT_EQ(kernel->compute_forces(make_two_body_problem()).acceleration[0].x, 4);
  EXPECT_NO_THROW(kernel->run_sanitizer(make_two_body_problem(), 1, false));
}

}  // namespace
}  // namespace plumbline::test
