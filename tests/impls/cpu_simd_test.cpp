// Properties of the SIMD kernels that `plumbline check` does not cover: other thread counts, other
// instruction sets, and magnitudes outside the default range.
#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "model/initial_conditions.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/impls/kernel_fixture.hpp"

namespace plumbline::test {
namespace {

constexpr const char* scalar_manifest_format = R"(name = 'cpu-simd-scalar'
kind = 'plugin'
source = '{directory}/forces.cpp'
includes = ['{directory}']
libraries = ['hwy']
defines = ['{real_define}', 'HWY_COMPILE_ONLY_SCALAR']

[contract]
precision = '{precision}'
potential = true
)";

Problem make_clumped_problem(std::size_t body_count, Precision precision) {
  Random random(body_count);
  return {.bodies = round_to_precision(make_clumps(body_count, random), precision),
          .law = {.g = 0.75},
          .potential_requested = true};
}

class CpuSimd : public BundledKernelTest, public testing::WithParamInterface<const char*> {
 protected:
  backends::Manifest manifest = backends::find_manifest(fmt::format("cpu-simd-{}", GetParam()));
};

TEST_P(CpuSimd, ResultIsBitwiseIndependentOfThreadCount) {
  const Problem problem = make_clumped_problem(3001, manifest.contract.precision);
  const Field expected = backends::open_kernel(manifest, {.thread_count = 1})->compute_forces(problem);

  for (const std::size_t thread_count : {2, 7}) {
    const Field actual =
        backends::open_kernel(manifest, {.thread_count = thread_count})->compute_forces(problem);

    EXPECT_TRUE(actual.acceleration == expected.acceleration && actual.potential == expected.potential)
        << "thread_count = " << thread_count;
  }
}

TEST_P(CpuSimd, ScalarTargetMeetsErrorBound) {
  const TemporaryDirectory directory;
  const std::string manifest_text =
      fmt::format(scalar_manifest_format, fmt::arg("directory", get_source_path("impls/cpu-simd").string()),
                  fmt::arg("real_define", manifest.sources.defines.at(0)), fmt::arg("precision", GetParam()));
  load_kernel(backends::read_manifest(directory.write("kernel.toml", manifest_text)));

  for (const std::size_t body_count : {1, 2, 3, 33, 1001}) {
    EXPECT_LE(measure_max_error_ratio(make_clumped_problem(body_count, manifest.contract.precision)), 1)
        << "body_count = " << body_count;
  }
}

INSTANTIATE_TEST_SUITE_P(Precision, CpuSimd, testing::Values("f32", "f64"),
                         [](const auto& test_case) { return std::string(test_case.param); });

using CpuSimdF64 = BundledKernelTest;

TEST_F(CpuSimdF64, MeetsErrorBoundOutsideFloatRange) {
  load_kernel(backends::find_manifest("cpu-simd-f64"));
  Random random(3);
  for (const auto& [min_exponent, max_exponent] :
       {std::pair(-200, -190), std::pair(190, 200), std::pair(-30, 30), std::pair(-70, 0),
        std::pair(-140, 140)}) {
    for (const double eps : {0.0, std::ldexp(1, min_exponent)}) {
      Problem problem{.bodies = Bodies(101), .law = {.eps2 = eps * eps}, .potential_requested = true};
      for (Body& body : problem.bodies) {
        body.position = random.sample_log_uniform(min_exponent, max_exponent) * random.sample_unit_vector();
        body.mass = random.sample_log_uniform(-60, 60);
      }
      if (eps > 0) problem.bodies[1].position = problem.bodies[90].position;

      EXPECT_LE(measure_max_error_ratio(problem), 1)
          << "min_exponent = " << min_exponent << ", max_exponent = " << max_exponent << ", eps = " << eps;
    }
  }
}

}  // namespace
}  // namespace plumbline::test
