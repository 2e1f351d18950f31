// Mutation tests: removing any barrier from a bundled kernel, or weakening its rsqrt correction, must be
// detected without a GPU.
#include <filesystem>
#include <vector>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"
#include "tests/impls/kernel_fixture.hpp"

namespace plumbline::test {
namespace {

struct Mutation {
  std::string kernel_name;
  std::string source_path;  ///< Relative to impls/.
  std::string old_text;
  std::size_t occurrence = 0;  ///< The zero-based index of the occurrence of old_text to replace.
  std::string new_text;
};

class MutationTest : public BundledKernelTest {
 protected:
  void load_mutant(const Mutation& mutation) {
    std::filesystem::copy(get_source_path("impls"), directory_.path(),
                          std::filesystem::copy_options::recursive);
    directory_.write(mutation.source_path,
                     replace_text(directory_.read(mutation.source_path), mutation.old_text, mutation.new_text,
                                  mutation.occurrence));
    load_kernel(backends::find_manifest(directory_.path() / mutation.kernel_name),
                {.device = mutation.kernel_name.starts_with("cuda") ? "simulated" : ""});
  }

 private:
  TemporaryDirectory directory_;
};

/// One mutation per barrier in the sources, so that a newly added barrier is tested too. The CUDA direct sums
/// share pairs.cuh, so each of its barriers is tested with only one kernel.
std::vector<Mutation> list_barrier_removals() {
  std::vector<Mutation> mutations;
  for (Mutation mutation : {Mutation{"cuda-tiled-f64", "cuda-tiled/pairs.cuh", "__syncthreads();"},
                            Mutation{"cuda-tiled-f32", "cuda-tiled/pairs.cuh", "__syncwarp();"},
                            Mutation{"glsl-sm", "glsl-sm/forces.comp", "barrier();"}}) {
    const std::string source = read_file(get_source_path("impls") / mutation.source_path, 1 << 20);
    for (auto offset = source.find(mutation.old_text); offset != std::string::npos;
         offset = source.find(mutation.old_text, offset + 1)) {
      mutations.push_back(mutation);
      ++mutation.occurrence;
    }
  }
  return mutations;
}

class RemovedBarrier : public MutationTest, public testing::WithParamInterface<Mutation> {
 protected:
  void SetUp() override { load_mutant(GetParam()); }
};

TEST_P(RemovedBarrier, SanitizerReportsDataRace) {
  const auto run_sanitizer = [&] { get_kernel().run_sanitizer(make_unsoftened_cube(600), 0x1p-6, false); };

  EXPECT_THAT(run_sanitizer,
              testing::Throws<KernelFault>(testing::Field(&KernelFault::kind, KernelFault::Kind::race)));
}

INSTANTIATE_TEST_SUITE_P(Bundled, RemovedBarrier, testing::ValuesIn(list_barrier_removals()),
                         [](const auto& test_case) {
                           return make_test_name(test_case.param.kernel_name) + "_" +
                                  std::to_string(test_case.param.occurrence);
                         });

class TruncatedRsqrtCorrection : public MutationTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    load_mutant({.kernel_name = "cuda-tiled-f64",
                 .source_path = "cuda-tiled/rsqrt.cuh",
                 .old_text = "fma(shifted_e, shifted_e, constant_term)",
                 .new_text = GetParam()});
  }
};

TEST_P(TruncatedRsqrtCorrection, ExceedsErrorBound) {
  EXPECT_GT(measure_max_error_ratio(make_unsoftened_cube(3)), 1);
}

// The correction truncated to order 0 and to order 1.
INSTANTIATE_TEST_SUITE_P(Bundled, TruncatedRsqrtCorrection,
                         testing::Values("8.0 / 15", "8.0 / 15 + 0.8 * (shifted_e - 0.4)"));

}  // namespace
}  // namespace plumbline::test
