// Properties of cuda-barnes-hut that its contract does not state. The tests run on a GPU if there is one, and
// otherwise on the CUDA simulator.
#include <cmath>
#include <vector>

#include "model/initial_conditions.hpp"
#include "properties/bounds/force_bounds.hpp"
#include "properties/results/error_quantiles.hpp"
#include "tests/impls/kernel_fixture.hpp"

namespace plumbline::test {
namespace {

Problem make_plummer_problem(std::size_t body_count) {
  Random random(1);
  return {.bodies = round_to_precision(plummer_sphere(body_count, random), Precision::f32),
          .law = round_to_precision(ForceLaw{.g = 1, .eps2 = 0.0025}, Precision::f32),
          .theta = 0.5};
}

/// Around each lattice site, every tree level separates one body from the rest, so the node count exceeds the
/// solver's initial capacity.
Problem make_deep_tree_problem() {
  Problem problem{.theta = 0.5, .potential_requested = true};
  for (const Body& site : make_cubic_lattice(2, 1)) {
    for (int level = 2; level < 14; ++level) {
      problem.bodies.push_back({.position = site.position + Vec3{std::ldexp(1.25, -level), 0, 0}, .mass = 1});
    }
    for (int k = 0; k < 17; ++k)
      problem.bodies.push_back({.position = site.position + Vec3{0, k * 0x1p-22, 0}, .mass = 1});
  }
  problem.bodies.push_back({.position = {1, 1, 1}, .mass = 1});
  return problem;
}

class BarnesHut : public BundledKernelTest {
 protected:
  void SetUp() override { load_kernel(backends::find_manifest("cuda-barnes-hut")); }

  /// The quantiles of |a - a_reference| / |a_reference| over all bodies.
  ErrorQuantiles measure_relative_errors(const Problem& problem) const {
    const Field field = get_kernel().compute_forces(problem);
    const std::vector<oracle::Force> references = oracle::compute_forces(problem.bodies, problem.law);
    std::vector<double> errors;
    for (std::size_t i = 0; i < references.size(); ++i) {
      const Vector3<oracle::DoubleDouble>& reference = references[i].acceleration;
      errors.push_back(norm(properties::compute_error(field.acceleration[i], reference)) /
                       norm(properties::round_to_double(reference)));
    }
    return compute_error_quantiles(errors);
  }
};

// Without key refinement the cluster would be one leaf, which is summed directly and has no truncation error.
TEST_F(BarnesHut, SubdividesClusterWithDistantOutliers) {
  Problem problem = make_plummer_problem(3000);
  const ErrorQuantiles without_outliers = measure_relative_errors(problem);
  problem.bodies[0].position = {0x1p27, 0, 0};
  problem.bodies[1].position = {0, -0x1p36, 0};

  const ErrorQuantiles with_outliers = measure_relative_errors(problem);

  EXPECT_GT(with_outliers.median, without_outliers.median / 2);
  EXPECT_LT(with_outliers.p99, *get_contract().p99_error);
}

TEST_F(BarnesHut, MeetsP99ErrorWithCoincidentBodiesAtCenter) {
  Problem problem = make_plummer_problem(4000);
  for (std::size_t i = 0; i < 1000; ++i) problem.bodies[i].position = {};

  EXPECT_LT(measure_relative_errors(problem).p99, *get_contract().p99_error);
}

TEST_F(BarnesHut, MeetsP99ErrorFarFromOrigin) {
  Problem problem = make_plummer_problem(3000);
  for (Body& body : problem.bodies)
    body.position = round_to_precision(body.position + Vec3{1e5, -3e4, 0}, Precision::f32);

  EXPECT_LT(measure_relative_errors(problem).p99, *get_contract().p99_error);
}

// At the magnitudes of SI units, r^2 overflows a float and r^-3 underflows.
TEST_F(BarnesHut, ResultIsBitwiseInvariantUnderPowerOfTwoScaling) {
  const Problem problem = make_plummer_problem(1000);
  Problem scaled_problem = problem;
  scaled_problem.law.g = 0x1p-34;
  scaled_problem.law.eps2 *= 0x1p124;
  for (Body& body : scaled_problem.bodies) {
    body.position = 0x1p62 * body.position;
    body.mass *= 0x1p120;
  }

  std::vector<Vec3> rescaled_accelerations = get_kernel().compute_forces(scaled_problem).acceleration;
  for (Vec3& acceleration : rescaled_accelerations) acceleration = 0x1p38 * acceleration;

  EXPECT_EQ(rescaled_accelerations, get_kernel().compute_forces(problem).acceleration);
}

TEST_F(BarnesHut, SumsPairsWhoseCubedDistanceUnderflows) {
  Problem problem{.bodies = make_cubic_lattice(4, 1), .theta = 0};
  for (std::size_t i = 1; i < 63; ++i) problem.bodies[i].position = 0x1p-60 * problem.bodies[i].position;
  for (Body& body : problem.bodies) body.mass = 0x1p-20;

  EXPECT_LT(measure_relative_errors(problem).max, 64 * 0x1p-20);
}

TEST_F(BarnesHut, GrowsNodeCapacityForDeepTree) {
  Problem problem = make_deep_tree_problem();
  problem.theta = 0;

  EXPECT_LE(measure_max_error_ratio(problem), 1);
}

TEST_F(BarnesHut, HasNoDataRaceDuringRefinementOrReallocation) {
  Problem refinement_problem = make_plummer_problem(600);
  for (std::size_t i = 1; i < 300; ++i) refinement_problem.bodies[i].position = {};
  refinement_problem.bodies[0].position = {0x1p27, 0, 0};

  const std::string sanitizer_name = get_kernel().run_sanitizer(refinement_problem, 0x1p-6, true);

  EXPECT_FALSE(sanitizer_name.empty());
  EXPECT_NO_THROW(get_kernel().run_sanitizer(make_deep_tree_problem(), 0x1p-30, true));
}

}  // namespace
}  // namespace plumbline::test
