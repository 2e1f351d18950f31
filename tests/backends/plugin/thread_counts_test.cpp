#include "support/subprocess.hpp"
#include "tests/backends/plugin/inspection_fixture.hpp"

namespace plumbline::backends {
namespace {

using enum KernelFault::Kind;
using testing::HasSubstr;

/// add_sources(p, first, last, sums) adds the accelerations due to the sources in [first, last).
constexpr const char* preamble = R"(#include <math.h>
    #include <omp.h>
    #include <string.h>
    #include <unistd.h>
    static void add_sources(const plumbline_problem* p, long first, long last, double* sums) {
      for (long i = 0; i < (long)p->n; ++i)
        for (long j = first; j < last; ++j) {
          const double *x = p->position + 3 * i, *y = p->position + 3 * j;
          const double d[3] = {y[0] - x[0], y[1] - x[1], y[2] - x[2]};
          const double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + p->eps2;
          for (int k = 0; k < 3 && i != j; ++k) sums[3 * i + k] += p->G * p->mass[j] * d[k] / (r2 * sqrt(r2));
        }
    }
    #define COMPUTE_PARTIAL_SUMS \
      const int threads = omp_get_max_threads(); \
      double sums[threads][3 * n]; \
      memset(sums, 0, sizeof sums); \
      _Pragma("omp parallel for") \
      for (int t = 0; t < threads; ++t) add_sources(p, n * t / threads, n * (t + 1) / threads, sums[t]);
    #define FOLD_BY_HALVING \
      for (int half = threads / 2; half > 0; half /= 2) \
        for (int t = 0; t < half; ++t) \
          for (long k = 0; k < 3 * n; ++k) sums[t][k] += sums[t + half][k];
    )";

class ThreadCounts : public InspectionFixture {
 protected:
  std::unique_ptr<WorkerKernel> open_function(const std::string& function_body) const {
    return open_source("k.c", function_body, preamble, "", {.thread_count = 2});
  }
};

TEST_F(ThreadCounts, FoldThatNeedsPowerOfTwoFails) {
  const auto kernel = open_function("COMPUTE_PARTIAL_SUMS FOLD_BY_HALVING memcpy(a, sums[0], 24 * n);");

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); },
              throws_fault(race, "fails on 3 threads but not on 1 thread"));
}

TEST_F(ThreadCounts, OrderOfSummationMayDependOnThreadCount) {
  const auto kernel = open_function(R"(COMPUTE_PARTIAL_SUMS
      memset(a, 0, 24 * n);
      for (int t = 0; t < threads; ++t)
        for (long k = 0; k < 3 * n; ++k) a[k] += sums[t][k];)");

  EXPECT_THAT(inspect_kernel(*kernel, 130), HasSubstr("on 1, 2 and 3 threads"));
}

TEST_F(ThreadCounts, CrashOnOneThreadFails) {
  const auto kernel = open_function(R"(const long chunk = n / (omp_get_max_threads() - 1);
      memset(a, 0, 24 * n), add_sources(p, 0, chunk, a), add_sources(p, chunk, n, a);)");

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); },
              throws_fault(crash, "fails on 1 thread but not on 2 threads"));
}

TEST_F(ThreadCounts, UserBuiltLibraryGetsProcessorCount) {
  directory.write("k.c", make_source(R"(const long n = p->n, threads = sysconf(_SC_NPROCESSORS_ONLN);
      memset(f->acceleration, 0, 24 * n), add_sources(p, 0, n / threads * threads, f->acceleration);)",
                                     preamble));
  run_process({.arguments = {"cc", "-shared", "-fPIC", "-I", test::get_source_path("include"), "k.c", "-o",
                             "libk.so", "-lm"},
               .working_directory = directory.path()});
  const auto kernel = open_plugin(write_manifest("library = 'libk.so'"));

  EXPECT_THAT([&] { inspect_kernel(*kernel, 64); }, throws_fault(race, "fails on 3 threads"));
}

TEST_F(ThreadCounts, StepIsChecked) {
  directory.write("k.c", "#include <plumbline/kernel.h>\n" + std::string(preamble) + R"(
      int plumbline_step(const plumbline_problem* p, plumbline_state* s) {
        const long n = p->n;
        COMPUTE_PARTIAL_SUMS FOLD_BY_HALVING
        for (long k = 0; k < 3 * n; ++k) s->position[k] += s->dt * s->velocity[k], s->velocity[k] += s->dt * sums[0][k];
        return 0;
      })");
  const auto kernel = open_plugin(write_manifest("source = 'k.c'", "scheme = 'euler'"));

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); }, throws_fault(race, "fails on 3 threads"));
}

TEST_F(ThreadCounts, KernelThatIsWrongOnEveryCountIsLeftToOtherChecks) {
  const auto kernel = open_function("for (long k = 0; k < 3 * n; ++k) a[k] = omp_get_max_threads();");

  EXPECT_NO_THROW(inspect_kernel(*kernel, 33));
}

}  // namespace
}  // namespace plumbline::backends
