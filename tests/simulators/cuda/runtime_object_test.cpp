#include "backends/toolchain/compiler_driver.hpp"
#include "support/installation.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

// GCC 12's libstdc++ provides the symbol versions up to GLIBCXX_3.4.30 and CXXABI_1.3.13.
TEST(CudaSimulatorRuntime, RequiresNoSymbolNewerThanGcc12) {
  const TemporaryDirectory directory;
  const std::string library = directory.path() / "runtime.so";
  std::vector<std::string> link_command = backends::split_compiler_command(backends::get_cxx_compiler());
  link_command.append_range(std::vector<std::string>{"-shared", "-Wl,--no-undefined", "-o", library,
                                                     get_library_directory() / "cuda-simulator.o"});
  const ProcessResult link_result = run_process({link_command});
  ASSERT_EQ(link_result.exit_status, 0) << link_result.standard_error;

  const std::string symbols = run_process({{"nm", "--dynamic", "--undefined-only", library}}).standard_output;

  EXPECT_THAT(symbols, testing::HasSubstr("@GLIBCXX_3.4"));
  EXPECT_THAT(symbols, testing::Not(testing::ContainsRegex(
                           R"(GLIBCXX_3\.4\.(3[1-9]|[4-9][0-9])|CXXABI_1\.3\.(1[4-9]|[2-9][0-9]))")));
}

}  // namespace
}  // namespace plumbline::test
