#include <benchmark/benchmark.h>

#include "backends/worker/client.hpp"
#include "tests/fixtures/directories.hpp"

// The overhead of running a kernel in a worker process, measured with a no-op kernel.
namespace plumbline::backends {
namespace {

Manifest write_noop_kernel(const test::TemporaryDirectory& directory) {
  directory.write("noop.c", "int plumbline_forces(const void* problem, void* field) { return 0; }");
  return read_manifest(directory.write(
      "kernel.toml", "name = 'noop'\nkind = 'plugin'\nsource = 'noop.c'\ncontract.precision = 'f64'"));
}

void measure_round_trip(benchmark::State& state) {
  const test::TemporaryDirectory directory;
  const auto kernel = open_kernel(write_noop_kernel(directory));
  const Problem problem{.bodies = Bodies(state.range(0)), .potential_requested = true};
  while (state.KeepRunning()) kernel->compute_forces(problem);
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void measure_cached_open(benchmark::State& state) {
  const test::TemporaryDirectory directory;
  const Manifest manifest = write_noop_kernel(directory);
  open_kernel(manifest);
  while (state.KeepRunning()) open_kernel(manifest);
}

BENCHMARK(measure_round_trip)
    ->Arg(2)
    ->Arg(100)
    ->Arg(10'000)
    ->Arg(1'000'000)
    ->Arg(10'000'000)
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(measure_cached_open)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace plumbline::backends
