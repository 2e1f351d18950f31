#include "backends/cuda/build.hpp"
#include "support/installation.hpp"
#include "support/subprocess.hpp"
#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

using CudaSimulatorBuild = CudaExample;

TEST_F(CudaSimulatorBuild, CompileErrorHasSourceLine) {
  source = replace_text(source, "tile[k]", "tiles[k]");

  EXPECT_THAT([&] { open_example(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("nbody.cu:21"), HasSubstr("tiles"))));
}

TEST_F(CudaSimulatorBuild, MissingUserHeaderIsInputError) {
  source = "#include \"cutoffs.h\"\n" + source;

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<InputError>(HasSubstr("cutoffs.h")));
}

TEST_F(CudaSimulatorBuild, MissingToolkitHeaderIsUnsupported) {
  source = "#include <cuda/pipeline>\n" + source;

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<UnsupportedFeatureError>(HasSubstr("cuda/pipeline")));
}

// The compile error depends on whether the toolkit's own cuda_fp16.h is in a system directory.
TEST_F(CudaSimulatorBuild, HalfPrecisionHeaderIsUnsupported) {
  source = "#include <cuda_fp16.h>\n" + source;

  EXPECT_THROW(open_example(), UnsupportedFeatureError);
}

TEST_F(CudaSimulatorBuild, MissingIntrinsicIsUnsupported) {
  source = replace_text(source, "rsqrtf(", "__fsqrt_ru(");

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<UnsupportedFeatureError>(HasSubstr("__fsqrt_ru")));
}

TEST_F(CudaSimulatorBuild, MisspelledIntrinsicIsInputErrorWithNvcc) {
  if (!find_program("nvcc")) GTEST_SKIP() << requires_cuda_toolkit;
  source = replace_text(source, "__syncthreads", "__syncthread");
  const backends::WorkerOptions options{.device = "simulated",
                                        .environment = {{"PLUMBLINE_CACHE", get_test_cache_directory()}}};

  EXPECT_THAT([&] { backends::open_kernel(backends::read_manifest(write_example()), options); },
              ThrowsMessage<InputError>(HasSubstr("nbody.cu(19)")));
}

TEST_F(CudaSimulatorBuild, MisspelledIntrinsicIsInputErrorWithoutNvcc) {
  source = replace_text(source, "__syncthreads", "__syncthread");

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<InputError>(HasSubstr("nbody.cu:19")));
}

TEST_F(CudaSimulatorBuild, MisspelledKernelIsInputErrorDespiteUnsupportedHostCode) {
  source = "#include <thrust/sort.h>\n" + replace_text(source, "tile[k]", "tiles[k]");

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<InputError>(HasSubstr("tiles")));
}

TEST_F(CudaSimulatorBuild, SourceThatOnlyNvccRejectsIsInputError) {
  const std::string nvcc = write_script(directory, "nvcc", R"(case "$*" in
  *plumbline_entries*) echo 'nbody.cu(1): error: invalid device code' >&2; exit 1 ;;
esac
for argument; do
  case "$previous" in -o | -MF) : >"$argument" ;; esac
  previous=$argument
done)");
  const backends::WorkerOptions options{
      .device = "simulated",
      .environment = {{"CUDACXX", nvcc}, {"PLUMBLINE_CACHE", get_test_cache_directory()}}};

  EXPECT_THAT([&] { backends::open_kernel(backends::read_manifest(write_example()), options); },
              ThrowsMessage<InputError>(HasSubstr("invalid device code")));
}

TEST_F(CudaSimulatorBuild, HostCodeMayHaveUndefinedReferences) {
  source += "void run_simulation();\nint main() { run_simulation(); }\n";

  EXPECT_NO_THROW(open_example());
}

TEST_F(CudaSimulatorBuild, HostCodeMayUseUnsupportedFeatures) {
  source += R"(#include <thrust/sort.h>
namespace app {
struct __align__(16) Sorter {
  Sorter() : count{1}, spare{2} { if (count > 0) { thrust::sort(&count, &spare); } }
  void map_resources() const { cudaGraphicsMapResources(1, nullptr); }
  __device__ int double_count() const { if (count > 0) { return 2 * count; } return 0; }
  int count, spare;
};
})";

  EXPECT_NO_THROW(open_example()->advance_state(make_sphere_problem(2), {.dt = 1}));
}

TEST_F(CudaSimulatorBuild, InitializerThatCallsRemovedHostCodeIsUnsupported) {
  source += "int count_devices() { return cudaGLGetDevices(); }\nint device_count = count_devices();\n";

  EXPECT_THAT([&] { open_example(); }, ThrowsMessage<UnsupportedFeatureError>(HasSubstr("global variables")));
}

/// Uses a copy of the simulator's installed files, which a test can corrupt.
class CorruptCudaSimulator : public testing::Test {
 protected:
  CorruptCudaSimulator() {
    for (const std::filesystem::path path : {"share/plumbline/cuda", "lib/plumbline/cuda-simulator.o"}) {
      std::filesystem::create_directories(root.path() / path.parent_path());
      std::filesystem::copy(original_root_ / path, root.path() / path,
                            std::filesystem::copy_options::recursive);
    }
    set_installation_root(root.path());
  }
  ~CorruptCudaSimulator() override { set_installation_root(original_root_); }

  void build_empty_kernel() const {
    backends::cuda::build_for_simulator(
        {.directory = root.path(), .generated_files = {{"empty.cu", "__global__ void do_nothing() {}"}}},
        backends::cuda::RaceDetection::disabled);
  }

  TemporaryDirectory root;

 private:
  std::filesystem::path original_root_ = get_installation_root();
  ScopedEnvironmentVariable cache_{"PLUMBLINE_CACHE", root.path() / "cache"};
};

TEST_F(CorruptCudaSimulator, InvalidHeaderIsSimulatorError) {
  root.write("share/plumbline/cuda/simulator/cuda_runtime.h", "#include <cuda_missing.h>\n");

  EXPECT_THAT([&] { build_empty_kernel(); }, ThrowsMessage<SimulatorError>(HasSubstr("cuda_missing.h")));
}

TEST_F(CorruptCudaSimulator, InvalidRuntimeObjectIsSimulatorError) {
  root.write("lib/plumbline/cuda-simulator.o", "truncated");

  EXPECT_THAT([&] { build_empty_kernel(); }, ThrowsMessage<SimulatorError>(HasSubstr("cuda-simulator.o")));
}

}  // namespace
}  // namespace plumbline::test
