// Measures the CUDA simulator's throughput on a kernel, with and without race detection. It limits the
// problem body_counts of the checks, and is unrelated to the kernel's speed on a GPU.
//
//   cuda_simulator_benchmark KERNEL [Google Benchmark's flags]
#include <benchmark/benchmark.h>

#include <iostream>

#include "backends/worker/client.hpp"
#include "model/initial_conditions.hpp"

namespace plumbline {
namespace {

enum class Call { compute_forces, run_sanitizer };

void measure_throughput(benchmark::State& state, Kernel* kernel, Call call) {
  const auto body_count = state.range(0);
  const Precision precision = get_working_precision(kernel->get_info().contract);
  Random random(1);
  const Problem problem{.bodies = round_to_precision(plummer_sphere(body_count, random), precision),
                        .law = {.eps2 = 0x1p-8},
                        .theta = kernel->get_info().contract.theta};
  const auto call_kernel = [&] {
    if (call == Call::compute_forces) kernel->compute_forces(problem);
    if (call == Call::run_sanitizer) kernel->run_sanitizer(problem, 0x1p-7, false);
  };
  call_kernel();
  for ([[maybe_unused]] auto iteration : state) call_kernel();
  state.SetItemsProcessed(state.iterations() * body_count * (body_count - 1));
}

void register_benchmark(const char* name, Kernel& kernel, Call call, std::initializer_list<int> body_counts) {
  auto* const family = benchmark::RegisterBenchmark(name, measure_throughput, &kernel, call);
  for (const int body_count : body_counts) family->Arg(body_count);
  family->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) try {
  using namespace plumbline;
  benchmark::Initialize(&argc, argv);
  const auto kernel = backends::open_kernel(backends::find_manifest(argc > 1 ? argv[1] : "cuda-tiled-f64"),
                                            {.device = "simulated"});
  register_benchmark("forces", *kernel, Call::compute_forces, {2, 130, 300, 4099});
  register_benchmark("race_detector", *kernel, Call::run_sanitizer, {600});
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
