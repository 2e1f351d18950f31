#include "workflows/benchmark/benchmark_runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::workflows {
namespace {

/// Calls `action`. Returns the message of a KernelFault or WrongResultError, or an empty string.
template <class Action>
std::string catch_failure(const Action& action) {
  try {
    action();
  } catch (const KernelFault& fault) {
    return sanitize_text(fault.what());
  } catch (const WrongResultError& error) {
    return error.what();
  }
  return {};
}

/// Warms the kernel up and returns the number of evaluations that fit into `seconds`. Google Benchmark would
/// calibrate on the kernel's own time, which at small N is far below the time of interprocess communication.
benchmark::IterationCount calibrate_iteration_count(Workload& workload, double seconds) {
  using Clock = std::chrono::steady_clock;
  workload.run_evaluation();
  const Clock::time_point start = Clock::now();
  workload.run_evaluation();
  const double seconds_per_call = std::chrono::duration<double>(Clock::now() - start).count();
  return std::max<benchmark::IterationCount>(
      1, static_cast<benchmark::IterationCount>(seconds / seconds_per_call));
}

void run_iterations(benchmark::State& state, Workload& workload, BenchmarkResult& result) {
  const bool is_simulated = workload.get_kernel_info().device_class == DeviceClass::simulated;
  const auto iteration_count = static_cast<double>(state.max_iterations);
  result.seconds = result.device_seconds = 0;  // With $BENCHMARK_REPETITIONS this runs repeatedly.
  while (result.failure_message.empty() && state.KeepRunning()) {
    result.failure_message = catch_failure([&] {
      const Timing timing = workload.run_evaluation();
      result.counters_per_pair = timing.counters;
      if (is_simulated) return;
      state.SetIterationTime(timing.seconds);
      result.seconds += timing.seconds / iteration_count;
      result.device_seconds += timing.device_seconds / iteration_count;
    });
  }
  for (Counter& counter : result.counters_per_pair) counter.value /= workload.get_pair_count();
}

void add_counters(benchmark::UserCounters& counters, const Workload& workload,
                  const BenchmarkResult& result) {
  counters["n"] = static_cast<double>(workload.get_body_count());
  counters["median_error"] = workload.get_error().median;
  counters["p99_error"] = workload.get_error().p99;
  counters["max_error"] = workload.get_error().max;
  if (workload.get_kernel_info().contract.method == Method::tree) counters["theta"] = workload.get_theta();
  if (result.seconds > 0) counters["items_per_second"] = workload.get_pair_count() / result.seconds;
  if (result.device_seconds > 0)
    counters["device_items_per_second"] = workload.get_pair_count() / result.device_seconds;
  for (const auto& [name, value] : result.counters_per_pair) counters[name + "_per_pair"] = value;
}

}  // namespace

/// Merges the output of many calls of RunSpecifiedBenchmarks into one JSON document.
class BenchmarkRunner::Reporter : public benchmark::JSONReporter {
 public:
  Reporter() { SetOutputStream(&text_); }

  bool ReportContext(const Context& context) override {
    return std::exchange(has_context_, true) || JSONReporter::ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      run.family_index = family_count_;
      run.run_name.iterations.clear();                       // Keeps the name stable between runs.
      run.cpu_accumulated_time = run.real_accumulated_time;  // The CPU time is in the worker.
    }
    ++family_count_;
    JSONReporter::ReportRuns(runs);
  }

  void Finalize() override {}

  std::string finish_report() {
    ReportContext(Context());
    JSONReporter::Finalize();
    return text_.str();
  }

 private:
  std::ostringstream text_;
  bool has_context_ = false;
  std::int64_t family_count_ = 0;
};

BenchmarkRunner::BenchmarkRunner(double seconds, const std::map<std::string, std::string>& context)
    : seconds_(seconds), reporter_(std::make_unique<Reporter>()) {
  for (const auto& [key, value] : context) benchmark::AddCustomContext(key, value);
}

BenchmarkRunner::~BenchmarkRunner() = default;

BenchmarkResult BenchmarkRunner::run(const std::string& name, const std::string& label, Workload& workload) {
  BenchmarkResult result;
  benchmark::IterationCount iteration_count = 1;
  if (workload.get_kernel_info().device_class != DeviceClass::simulated) {
    result.failure_message =
        catch_failure([&] { iteration_count = calibrate_iteration_count(workload, seconds_); });
  }
  std::exception_ptr pending_exception;
  const auto run_benchmark = [&](benchmark::State& state) {
    state.SetLabel(sanitize_text(label));
    try {
      run_iterations(state, workload, result);
    } catch (...) {
      pending_exception = std::current_exception();
      result.failure_message = "the run was aborted";
    }
    if (!result.failure_message.empty()) return state.SkipWithError(result.failure_message.c_str());
    add_counters(state.counters, workload, result);
  };
  benchmark::RegisterBenchmark(sanitize_text(name).c_str(), run_benchmark)
      ->UseManualTime()
      ->Iterations(iteration_count)
      ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks(reporter_.get(), "all");
  benchmark::ClearRegisteredBenchmarks();
  if (pending_exception) std::rethrow_exception(pending_exception);
  return result;
}

std::string BenchmarkRunner::finish_json() { return reporter_->finish_report(); }

}  // namespace plumbline::workflows
