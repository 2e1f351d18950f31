// The throughput of the emulator on one core. The target for HAXWell's kernel is 2e7 pairs per second.
#include <benchmark/benchmark.h>

#include <bit>

#include "model/initial_conditions.hpp"
#include "simulators/gen/assembler/assembler.hpp"
#include "simulators/gen/emulator/emulator.hpp"
#include "support/parallel.hpp"
#include "tests/simulators/gen/kernel_sources.hpp"

namespace plumbline::simulators::gen {
namespace {

using Dwords = std::vector<std::uint32_t>;

std::uint32_t encode_float(double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); }

/// The buffers of both kernels are the parameters, the positions, the velocities and then the outputs.
std::vector<Dwords> make_buffers(std::size_t body_count) {
  constexpr std::uint32_t potential_disabled = ~0U;
  std::vector<Dwords> buffers(6, Dwords(4 * body_count));
  buffers[0] = {static_cast<std::uint32_t>(body_count),
                encode_float(0.01),
                encode_float(1),
                0,
                potential_disabled,
                0,
                0,
                0};
  buffers[1].clear();
  Random random(1);
  for (const Body& body : plummer_sphere(body_count, random)) {
    for (const double value : {body.position.x, body.position.y, body.position.z, body.mass}) {
      buffers[1].push_back(encode_float(value));
    }
  }
  return buffers;
}

void measure_dispatch(benchmark::State& state, const Program& program, std::size_t bodies_per_group,
                      const FloatModel& float_model) {
  set_thread_limit(1);
  const auto body_count = static_cast<std::size_t>(state.range(0));
  std::vector<Dwords> buffers = make_buffers(body_count);
  Dispatch dispatch{.group_counts = {body_count / bodies_per_group, 1, 1}, .float_model = float_model};
  for (Dwords& dwords : buffers) dispatch.buffers.push_back({.dwords = dwords});
  const Emulator emulator(program);

  ExecutionCounts counts;
  while (state.KeepRunning()) counts = emulator.run_dispatch(dispatch);

  const auto pair_count = static_cast<std::int64_t>(body_count * (body_count - 1));
  state.SetItemsProcessed(state.iterations() * pair_count);
  state.counters["instructions_per_pair"] =
      static_cast<double>(counts.instruction_count) / static_cast<double>(pair_count);
  state.counters["sends_per_pair"] = static_cast<double>(counts.send_count) / static_cast<double>(pair_count);
}

void measure_haxwell_kernel(benchmark::State& state) {
  const auto source = test::read_haxwell_kernel();
  if (!source) return state.SkipWithError(test::requires_shared_directory);
  measure_dispatch(
      state, assemble_source(test::replace_text(*source, "threads 64", "threads 1"), "haxwell.gen"), 64, {});
}

void measure_gen_isa(benchmark::State& state, const FloatModel& float_model) {
  measure_dispatch(state, assemble_source(test::read_gen_isa_file("step.gen"), "step.gen"), 32, float_model);
}

BENCHMARK(measure_haxwell_kernel)->Arg(64)->Arg(1024)->Arg(4096)->UseRealTime();
BENCHMARK_CAPTURE(measure_gen_isa, exact, FloatModel{})->Arg(64)->Arg(1024)->Arg(4096)->UseRealTime();
BENCHMARK_CAPTURE(measure_gen_isa, seeded_error, FloatModel{.math_error_seed = 1})->Arg(1024)->UseRealTime();

}  // namespace
}  // namespace plumbline::simulators::gen
