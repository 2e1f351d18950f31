#include "backends/cuda/compilers.hpp"

#include "backends/cuda/build.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

using backends::cuda::select_nvcc;
using backends::cuda::select_simulator_compiler;
using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

/// Accepts the host compilers in the shell variable `accepted`, and logs each one that it is given.
constexpr const char* mock_nvcc_script = R"(host=${NVCC_CCBIN:-default}
for argument; do
  [ "$argument" = --version ] && exit 0
  [ "$argument" = --list-gpu-code ] && printf 'sm_75\nsm_90\nsm_120\nsm_100\n' && exit 0
  [ "$previous" = -ccbin ] && host=$argument
  previous=$argument
done
printf '%s ' "${host##*/}" >>"$0.log"
case " $accepted " in *" ${host##*/} "*) exit 0 ;; esac
echo 'host_config.h:137:2: error: #error -- unsupported GNU version! The nvcc flag overrides this.' >&2
exit 1)";

std::string write_mock_nvcc(const TemporaryDirectory& directory, const std::string& accepted_host_compilers) {
  return write_script(directory, "nvcc", "accepted='" + accepted_host_compilers + "'\n" + mock_nvcc_script);
}

/// PATH contains only mock compilers.
class CudaCompilers : public testing::Test {
 protected:
  std::string write_mock_gcc(int version, const std::string& name) const {
    return write_script(directory, name, "echo '#define __GNUC__ " + std::to_string(version) + "'");
  }

  std::string write_mock_clang() const {
    return write_script(directory, "clang++", "echo '#define __GNUC__ 14'; echo '#define __clang__ 1'");
  }

  std::string read_probed_compilers() const { return directory.read("nvcc.log"); }

  TemporaryDirectory directory;

 private:
  ScopedEnvironmentVariable path_{"PATH", directory.path()};
  ScopedEnvironmentVariable cache_{"PLUMBLINE_CACHE", directory.path() / "cache"};
  ScopedEnvironmentVariable cudacxx_{"CUDACXX", ""};
  ScopedEnvironmentVariable ccbin_{"NVCC_CCBIN", ""};
};

TEST_F(CudaCompilers, AcceptedDefaultHostCompilerIsKept) {
  write_mock_nvcc(directory, "default g++-12");
  write_mock_gcc(12, "g++-12");

  const auto nvcc = select_nvcc();

  EXPECT_EQ(nvcc.command, "nvcc");
  EXPECT_EQ(nvcc.error, std::nullopt);
}

TEST_F(CudaCompilers, RejectedDefaultIsReplacedByNewestAcceptedVersion) {
  write_mock_nvcc(directory, "g++-11 g++-13");
  write_mock_gcc(11, "g++-11");
  const std::string expected = write_mock_gcc(13, "g++-13");
  write_mock_gcc(15, "g++-15");
  write_mock_gcc(16, "g++-16");

  EXPECT_EQ(select_nvcc().command, "nvcc -ccbin " + expected);
  EXPECT_EQ(read_probed_compilers(), "default g++-15 g++-13 ");
}

TEST_F(CudaCompilers, UnversionedGccLaterInPathIsFound) {
  const TemporaryDirectory second_directory;
  const ScopedEnvironmentVariable path("PATH",
                                       directory.path().string() + ":" + second_directory.path().string());
  write_mock_nvcc(directory, "g++");
  const std::string expected = write_script(second_directory, "g++", "");

  EXPECT_EQ(select_nvcc().command, "nvcc -ccbin " + expected);
}

TEST_F(CudaCompilers, RejectedHostCompilerInCudacxxIsReplaced) {
  const ScopedEnvironmentVariable cudacxx("CUDACXX", "nvcc -ccbin g++-16 --verbose");
  write_mock_nvcc(directory, "default g++-12");
  const std::string expected = write_mock_gcc(12, "g++-12");

  EXPECT_EQ(select_nvcc().command, "nvcc --verbose -ccbin " + expected);
}

TEST_F(CudaCompilers, RejectedHostCompilerInNvccCcbinIsReplaced) {
  const ScopedEnvironmentVariable ccbin("NVCC_CCBIN", "g++-16");
  write_mock_nvcc(directory, "default g++-12");
  const std::string expected = write_mock_gcc(12, "g++-12");

  EXPECT_EQ(select_nvcc().command, "nvcc -ccbin " + expected);
}

TEST_F(CudaCompilers, SearchIsCachedUntilCompilersChange) {
  write_mock_nvcc(directory, "g++-12 g++-14");
  write_mock_gcc(12, "g++-12");
  const std::string first_command = select_nvcc().command;

  EXPECT_EQ(select_nvcc().command, first_command);
  EXPECT_EQ(read_probed_compilers(), "default g++-12 ");

  const std::string expected = write_mock_gcc(14, "g++-14");
  EXPECT_EQ(select_nvcc().command, "nvcc -ccbin " + expected);
}

TEST_F(CudaCompilers, HostCompilerInManifestIsNotReplaced) {
  write_mock_nvcc(directory, "default g++-12");
  write_mock_gcc(12, "g++-12");
  const backends::cuda::BuildConfig config{.directory = directory.path(),
                                           .sources = {.flags = {"-ccbin", "g++-16"}}};

  EXPECT_THROW(backends::cuda::build_for_gpu(config, 90), InputError);
  EXPECT_EQ(read_probed_compilers(), "g++-16 ");
}

TEST_F(CudaCompilers, NoAcceptedHostCompilerIsMissingDependency) {
  write_mock_nvcc(directory, "g++-12");
  write_mock_gcc(16, "g++");

  EXPECT_THAT([&] { backends::cuda::build_for_gpu({.directory = directory.path()}, 90); },
              ThrowsMessage<MissingDependencyError>(
                  AllOf(HasSubstr("(unsupported GNU version!)"), HasSubstr("package g++-12"))));
}

TEST_F(CudaCompilers, AbsentNvccIsMissingDependency) {
  EXPECT_THAT([&] { backends::cuda::build_for_gpu({.directory = directory.path()}, 90); },
              ThrowsMessage<MissingDependencyError>(HasSubstr("'nvcc' was not found")));
}

TEST_F(CudaCompilers, SimulatorUsesCxxIfItIsGcc) {
  const ScopedEnvironmentVariable cxx("CXX", "custom-c++");
  write_mock_gcc(12, "custom-c++");
  write_mock_gcc(16, "g++");

  EXPECT_EQ(select_simulator_compiler().command, "custom-c++");
}

TEST_F(CudaCompilers, SimulatorSearchesPathIfCxxIsClang) {
  const ScopedEnvironmentVariable cxx("CXX", write_mock_clang());
  const std::string expected = write_mock_gcc(16, "g++");

  EXPECT_EQ(select_simulator_compiler().command, expected);
}

TEST_F(CudaCompilers, SimulatorRequiresGcc12) {
  const ScopedEnvironmentVariable cxx("CXX", write_mock_gcc(11, "g++"));

  EXPECT_THAT(select_simulator_compiler().error, Optional(HasSubstr("requires GCC 12")));
}

/// nvcc accepts its host compiler, and rejects every source with a message that quotes its arguments.
class CudaArchitectures : public CudaCompilers {
 protected:
  CudaArchitectures() {
    write_script(directory, "nvcc", R"(case "$*" in
  *--list-gpu-code*) printf 'sm_75\nsm_90\nsm_120\nsm_100\n' ;;
  *--version* | *-E\ /dev/null*) ;;
  *) echo "error: $*" >&2; exit 1 ;;
esac)");
  }

  void build_for_architecture(int architecture) const {
    backends::cuda::build_for_gpu({.directory = directory.path()}, architecture);
  }
};

TEST_F(CudaArchitectures, KernelIsCompiledForPresentGpu) {
  EXPECT_THAT([&] { build_for_architecture(120); }, ThrowsMessage<InputError>(HasSubstr("-arch=sm_120")));
  EXPECT_THAT([&] { build_for_architecture(75); }, ThrowsMessage<InputError>(HasSubstr("-arch=sm_75")));
}

TEST_F(CudaArchitectures, GpuNewerThanNvccUsesNewestSupportedArchitecture) {
  EXPECT_THAT([&] { build_for_architecture(130); }, ThrowsMessage<InputError>(HasSubstr("-arch=sm_120")));
}

TEST_F(CudaArchitectures, GpuOlderThanNvccIsMissingDependency) {
  EXPECT_THAT([&] { build_for_architecture(70); },
              ThrowsMessage<MissingDependencyError>(AllOf(HasSubstr("sm_70"), HasSubstr("sm_75"))));
}

TEST_F(CudaArchitectures, NvccThatRejectsEmptyKernelDoesNotValidate) {
  EXPECT_FALSE(backends::cuda::validate_with_nvcc({.directory = directory.path()}));
}

// The mock driver reports compute capability 9.9.
TEST(CudaGpuFallback, UnsupportedArchitectureUsesSimulatorWithReason) {
  const TemporaryDirectory directory;
  const std::string nvcc =
      write_script(directory, "nvcc", R"(case "$*" in *--list-gpu-code*) echo sm_100 ;; esac)");

  const auto kernel = backends::open_kernel(
      backends::read_manifest(get_source_path("tests/simulators/cuda/kernels/faults.toml")),
      {.environment = {{"LD_LIBRARY_PATH", PLUMBLINE_MOCK_DRIVER_DIRECTORY},
                       {"CUDACXX", nvcc},
                       {"PLUMBLINE_CACHE", get_test_cache_directory()}}});

  EXPECT_EQ(kernel->get_info().device_class, DeviceClass::simulated);
  EXPECT_THAT(kernel->get_info().driver, AllOf(HasSubstr("Mock GPU is not used"), HasSubstr("sm_99")));
}

/// nvcc rejects every host compiler, and the simulator uses the real one.
class UnusableNvcc : public testing::Test {
 protected:
  std::unique_ptr<Kernel> open_with_mock_gpu(const std::string& device_request) const {
    return backends::open_kernel(
        manifest,
        {.device = device_request, .environment = {{"LD_LIBRARY_PATH", PLUMBLINE_MOCK_DRIVER_DIRECTORY}}});
  }

  backends::Manifest manifest =
      backends::read_manifest(get_source_path("tests/simulators/cuda/kernels/faults.toml"));

 private:
  TemporaryDirectory directory_;
  ScopedEnvironmentVariable cudacxx_{"CUDACXX", write_mock_nvcc(directory_, "")};
  ScopedEnvironmentVariable cache_{"PLUMBLINE_CACHE", get_test_cache_directory()};
};

TEST_F(UnusableNvcc, KernelFallsBackToSimulatorWithReason) {
  const KernelInfo info = open_with_mock_gpu("")->get_info();

  EXPECT_EQ(info.device_class, DeviceClass::simulated);
  EXPECT_THAT(info.driver, AllOf(HasSubstr("Mock GPU is not used"), HasSubstr("unsupported GNU version"),
                                 HasSubstr("package g++-12")));
}

TEST_F(UnusableNvcc, ExplicitGpuRequestIsMissingDependency) {
  EXPECT_THROW(open_with_mock_gpu("gpu"), MissingDependencyError);
}

TEST_F(UnusableNvcc, PrebuildSucceedsAndPrintsReason) {
  testing::internal::CaptureStdout();

  EXPECT_NO_THROW(backends::cuda::build_all_variants(
      {.directory = manifest.get_directory(), .sources = manifest.sources}));

  EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr("Not prebuilt for GPUs: nvcc rejects"));
}

}  // namespace
}  // namespace plumbline::test
