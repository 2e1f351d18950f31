// Compares the SIMD kernels with a baseline: the scalar CPU loop of the third-party file
// cuda_tiled_double.cu. Each speedup is a ratio of minimum times from the same run.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/worker/client.hpp"
#include "model/initial_conditions.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline {
namespace {

/// The baseline's rate is independent of N. A small N keeps its calls short and so rarely preempted;
/// preemption would inflate the speedup.
constexpr std::size_t baseline_body_count = 256;

constexpr std::string_view baseline_plugin_format = R"(
#include <math.h>
#include <plumbline/kernel.h>
#include <string.h>
#include <vector>
void run_loop{}
int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {{
  const int n = problem->n;
  std::vector<double> x(3 * n), v(3 * n), a(3 * n);
  for (int k = 0; k < 3 * n; ++k) x[k % 3 * n + k / 3] = problem->position[k];
  run_loop(&x[0], &x[n], &x[2 * n], &v[0], &v[n], &v[2 * n], &a[0], &a[n], &a[2 * n], problem->mass, n, 0,
           problem->eps2);
  for (int k = 0; k < 3 * n; ++k) field->acceleration[k] = a[k % 3 * n + k / 3];
  return 0;
}}
)";

/// Returns null if the third-party source file is not in ../shared.
std::unique_ptr<Kernel> open_baseline_kernel() {
  const std::optional<std::string> file_text = test::read_third_party_source("cuda_tiled_double.cu");
  if (!file_text) return nullptr;
  static const test::TemporaryDirectory directory;
  directory.write(
      "loop.cpp",
      fmt::format(baseline_plugin_format,
                  test::extract_between(*file_text, "void N_Body_Simulation_CPU_Poorman", "\n}") + "\n}"));
  const auto manifest_path = directory.write(
      "kernel.toml", "name = 'loop'\nkind = 'plugin'\nsource = 'loop.cpp'\n[contract]\nprecision = 'f64'\n");
  return backends::open_kernel(backends::read_manifest(manifest_path));
}

Problem make_plummer_problem(std::size_t body_count) {
  Random random(body_count);
  return {.bodies = round_to_precision(plummer_sphere(body_count, random), Precision::f32),
          .law = {.eps2 = 0x1p-8}};
}

double count_ordered_pairs(const Problem& problem) {
  return static_cast<double>(problem.bodies.size() * (problem.bodies.size() - 1));
}

/// Calls the kernel repeatedly for 0.25 s and returns the pairs per second of the fastest call.
double measure_peak_rate(Kernel& kernel, const Problem& problem) {
  double min_seconds = HUGE_VAL;
  for (double total_seconds = 0; total_seconds < 0.25;) {
    const double seconds = kernel.compute_forces(problem).timing.seconds;
    min_seconds = std::min(min_seconds, seconds);
    total_seconds += seconds;
  }
  return count_ordered_pairs(problem) / min_seconds;
}

void time_forces(benchmark::State& state, const std::string& kernel_name) {
  const auto body_count = static_cast<std::size_t>(state.range(0));
  const auto thread_count = static_cast<std::size_t>(state.range(1));
  const backends::Manifest manifest = backends::find_manifest(kernel_name);
  const auto kernel = backends::open_kernel(manifest, {.thread_count = thread_count, .is_timed = true});
  const Problem problem = make_plummer_problem(body_count);
  double min_seconds = HUGE_VAL;
  for ([[maybe_unused]] auto iteration : state) {
    const double seconds = kernel->compute_forces(problem).timing.seconds;
    state.SetIterationTime(seconds);
    min_seconds = std::min(min_seconds, seconds);
  }
  const double peak_rate = count_ordered_pairs(problem) / min_seconds;
  state.counters["peak_pairs_per_second"] = peak_rate;
  static const std::unique_ptr<Kernel> baseline_kernel = open_baseline_kernel();
  if (thread_count > 1) {
    state.counters["speedup_over_one_thread"] =
        peak_rate / measure_peak_rate(*backends::open_kernel(manifest, {.thread_count = 1}), problem);
  } else if (baseline_kernel) {
    state.counters["speedup_over_baseline"] =
        peak_rate / measure_peak_rate(*baseline_kernel, make_plummer_problem(baseline_body_count));
  } else {
    state.SetLabel(test::requires_shared_directory);
  }
}

void configure_runs(benchmark::internal::Benchmark* runs) {
  runs->ArgNames({"n", "threads"})->ArgsProduct({{1000, 1001, 4099, 16384}, {1, 2}});
  runs->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(20);
}

BENCHMARK_CAPTURE(time_forces, f64, "cpu-simd-f64")->Apply(configure_runs);
BENCHMARK_CAPTURE(time_forces, f32, "cpu-simd-f32")->Apply(configure_runs);

}  // namespace
}  // namespace plumbline
