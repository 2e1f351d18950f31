// Times the oracle on one thread: forces, compared with a naive loop in QD's double-double, and Taylor
// trajectories.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "golden/scenario_config.hpp"
#include "model/initial_conditions.hpp"
#include "oracle/certification.hpp"
#include "oracle/simd/instruction_sets.hpp"
#include "oracle/taylor_integrator.hpp"
#include "qd_forces.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/subprocess.hpp"

namespace plumbline {
namespace {

using oracle::DoubleDouble;

constexpr ForceLaw law{.g = 1, .eps2 = 0x1p-12};

Bodies make_sphere(const benchmark::State& state) {
  Random random(1);
  return plummer_sphere(static_cast<std::size_t>(state.range(0)), random);
}

void set_pair_count(benchmark::State& state, std::int64_t target_count) {
  state.SetItemsProcessed(state.iterations() * target_count * (state.range(0) - 1));
}

/// QD's rate does not depend on the number of targets, so a small subset is timed.
void time_qd_forces(benchmark::State& state) {
  constexpr std::size_t target_count = 64;
  const Bodies bodies = make_sphere(state);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t i = 0; i < target_count; ++i)
      benchmark::DoNotOptimize(compute_qd_acceleration(bodies, law, i));
  }
  set_pair_count(state, target_count);
}

void time_forces(benchmark::State& state) {
  const Bodies bodies = make_sphere(state);
  std::vector<oracle::Force> field;
  for ([[maybe_unused]] auto iteration : state) field = oracle::compute_forces(bodies, law);
  set_pair_count(state, state.range(0));
  const DoubleDouble error = compute_qd_acceleration(bodies, law, 0).x - field[0].acceleration.x;
  if (abs(error) > 1e-27 * field[0].magnitude.x) state.SkipWithError("the oracle and QD disagree");
}

void time_oracle_command(benchmark::State& state) {
  namespace fs = std::filesystem;
  const fs::path directory = fs::temp_directory_path() / fmt::format("plumbline-benchmark-{}", getpid());
  std::string table = "m,x,y,z\n";
  for (const auto& [position, velocity, mass] : make_sphere(state))
    table += fmt::format("{},{},{},{}\n", mass, position.x, position.y, position.z);
  write_file(directory / "in.csv", table);
  for ([[maybe_unused]] auto iteration : state) {
    const ProcessCommand command{
        {PLUMBLINE_PROGRAM, "oracle", "in.csv", "--out", "out.csv", "--threads", "1"}, {}, directory};
    if (run_process(command).exit_status != 0) state.SkipWithError("plumbline oracle failed");
  }
  set_pair_count(state, state.range(0));
  fs::remove_all(directory);
}

/// Times the reference run only. The counter `digits` is the digit count that a perturbed run certifies.
void time_trajectory(benchmark::State& state, const char* name, double end_time) {
  const std::vector<golden::ScenarioConfig> configs = golden::make_bundled_configs();
  const golden::ScenarioConfig& config = *std::ranges::find(configs, name, &golden::ScenarioConfig::name);
  const auto system = oracle::make_system<DoubleDouble>(config.bodies, config.law);
  oracle::Frame<DoubleDouble> final_frame;
  for ([[maybe_unused]] auto iteration : state)
    final_frame = oracle::TaylorIntegrator<DoubleDouble>(system).advance_to(end_time);
  oracle::TaylorIntegrator<DoubleDouble> perturbed(system,
                                                   oracle::make_certification_perturbation<DoubleDouble>());
  state.counters["digits"] = certify_state(final_frame, perturbed.advance_to(end_time),
                                           oracle::NumberTraits<DoubleDouble>::get_max_digit_count())
                                 .digit_count;
}

BENCHMARK(time_qd_forces)->Arg(1000)->Arg(32768)->UseRealTime();
BENCHMARK(time_forces)->Arg(100)->Arg(1000)->Arg(4099)->Arg(32768)->UseRealTime();
BENCHMARK(time_oracle_command)->Arg(32768)->UseRealTime();
BENCHMARK_CAPTURE(time_trajectory, burrau, "burrau", 70)->UseRealTime();
BENCHMARK_CAPTURE(time_trajectory, figure_eight, "figure-eight", 63.2591398292621)->UseRealTime();
BENCHMARK_CAPTURE(time_trajectory, pleiades, "pleiades", 3)->UseRealTime();
BENCHMARK_CAPTURE(time_trajectory, plummer_64, "plummer-64", 1)->UseRealTime();

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) {
  plumbline::set_thread_limit(1);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("instruction_set", plumbline::oracle::list_instruction_sets().front());
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
