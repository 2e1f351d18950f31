// Inputs that target the padding, row sizes and numeric range of the bundled GPU direct sums. A separate
// ctest entry runs `plumbline check` on each kernel.
#include <cmath>

#include "tests/impls/kernel_fixture.hpp"

namespace plumbline::test {
namespace {

class GpuDirectSum : public BundledKernelTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override { load_kernel(backends::find_manifest(GetParam())); }
};

TEST_P(GpuDirectSum, PaddingDoesNotAffectBodyAtOrigin) {
  for (const std::size_t body_count : {1, 2, 31, 127, 129, 255, 257}) {
    for (const std::size_t origin_index : {std::size_t{0}, body_count - 1}) {
      Problem problem = make_unsoftened_cube(body_count);
      problem.bodies[origin_index].position = {};
      problem.potential_requested = get_contract().potential;

      EXPECT_LE(measure_max_error_ratio(problem), 1)
          << "body_count = " << body_count << ", origin_index = " << origin_index;
    }
  }
}

// On the CUDA simulator these sizes select long rows and assign more than two rows to a team of blocks.
TEST_P(GpuDirectSum, SumsFullAndSingleBodyLastRow) {
  for (const std::size_t body_count : {2560, 2561}) {
    for (const bool with_potential : {false, true}) {
      if (with_potential && !get_contract().potential) continue;
      Problem problem = make_unsoftened_cube(body_count);
      problem.potential_requested = with_potential;

      EXPECT_LE(measure_max_error_ratio(problem), 1)
          << "body_count = " << body_count << ", with_potential = " << with_potential;
    }
  }
}

TEST_P(GpuDirectSum, MeetsErrorBoundAtExtremeMagnitudes) {
  const int exponent_factor = get_coarsest_precision(get_contract()) == Precision::f64 ? 10 : 1;
  for (const int length_exponent : {-16 * exponent_factor, 20 * exponent_factor}) {
    for (const int mass_exponent : {-40 * exponent_factor, 17 * exponent_factor}) {
      Problem problem = make_unsoftened_cube(33);
      problem.potential_requested = get_contract().potential;
      for (Body& body : problem.bodies) {
        body.position = std::ldexp(1.0, length_exponent) * body.position;
        body.mass = std::ldexp(body.mass, mass_exponent);
      }

      EXPECT_LE(measure_max_error_ratio(problem), 1)
          << "length_exponent = " << length_exponent << ", mass_exponent = " << mass_exponent;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Bundled, GpuDirectSum,
                         testing::Values("cuda-tiled-f64", "cuda-tiled-f32", "cuda-warp-mixed", "opencl-v4v2",
                                         "glsl-direct", "glsl-sm"),
                         [](const auto& test_case) { return make_test_name(test_case.param); });

}  // namespace
}  // namespace plumbline::test
