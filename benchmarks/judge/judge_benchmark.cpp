// Times `plumbline judge` end to end on 1000 targets of a large snapshot. The bodies are uniform in a ball,
// and the stored results are the field of a homogeneous ball, which approximates their direct sum.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <array>
#include <bit>
#include <fstream>

#include "plumbline/core/random.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"

namespace plumbline {
namespace {

/// Streams the rows, because a child process inherits the peak memory usage of its parent.
void write_ball(const std::filesystem::path& path, std::size_t body_count) {
  std::ofstream file(path, std::ios::binary);
  const bool is_text = path.extension() == ".csv";
  if (!is_text) {
    const char byte_order = std::endian::native == std::endian::little ? '<' : '>';
    file << std::string_view("\x93NUMPY\x01\x00\x76\x00", 10)
         << fmt::format("{:117}\n",
                        fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, 7)}}",
                                    byte_order, body_count));
  }
  Random random(1);
  for (std::size_t index = 0; index < body_count; ++index) {
    const auto [x, y, z] = random.sample_unit_ball();
    const std::array row{1 / static_cast<double>(body_count), x, y, z, -x, -y, -z};
    if (is_text) {
      file << fmt::format("{},{},{},{},{},{},{}\n", row[0], x, y, z, -x, -y, -z);
    } else {
      file.write(reinterpret_cast<const char*>(row.data()), sizeof row);
    }
  }
}

void time_judge(benchmark::State& state, const std::string& file_name, const std::vector<std::string>& flags,
                int expected_status) {
  const test::TemporaryDirectory directory;
  write_ball(directory.path() / file_name, state.range(0));
  std::vector<std::string> arguments{"judge", file_name, "--columns", "m,x,y,z,ax,ay,az",
                                     "--eps", "0.01",    "--targets", "1000"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  for ([[maybe_unused]] auto iteration : state) {
    const ProcessResult result = test::run_plumbline(arguments, directory.path());
    if (result.exit_status != expected_status)
      state.SkipWithError((result.standard_output + result.standard_error).c_str());
  }
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  state.counters["peak_bytes_so_far"] = 1024 * static_cast<double>(usage.ru_maxrss);
}

void set_body_counts(benchmark::internal::Benchmark* runs) {
  runs->Arg(1'000'000)->Arg(10'000'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(time_judge, npy_by_threshold, "ball.npy", {"--max-median", "0.05"}, 0)
    ->Apply(set_body_counts);
BENCHMARK_CAPTURE(time_judge, npy_spline_by_threshold, "ball.npy",
                  {"--max-median", "0.05", "--softening", "spline"}, 0)
    ->Apply(set_body_counts);
// The slowest path: text parsing, the second pass of the bound, and the search for another law.
BENCHMARK_CAPTURE(time_judge, csv_exceeds_bound, "ball.csv", {"--precision", "f64"}, 1)
    ->Apply(set_body_counts);

}  // namespace
}  // namespace plumbline
