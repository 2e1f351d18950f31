#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "workflows/benchmark/workload.hpp"

namespace plumbline::workflows {

struct BenchmarkResult {
  std::string failure_message;  ///< If not empty, the other members are invalid.
  double seconds = 0;           ///< Per evaluation; 0 for a simulated kernel.
  double device_seconds = 0;
  std::vector<Counter> counters_per_pair;  ///< An emulator's event counts.

  bool has_failed() const { return !failure_message.empty(); }
};

/// Runs workloads on Google Benchmark, and collects its JSON output.
class BenchmarkRunner {
 public:
  /// Each workload is repeated for about `seconds`. `context` is added to the JSON header.
  BenchmarkRunner(double seconds, const std::map<std::string, std::string>& context);
  ~BenchmarkRunner();

  /// A KernelFault or WrongResultError becomes the result's failure. Other exceptions propagate.
  BenchmarkResult run(const std::string& name, const std::string& label, Workload& workload);

  /// Returns the JSON document. Call it once, after the last run.
  std::string finish_json();

 private:
  class Reporter;

  double seconds_;
  std::unique_ptr<Reporter> reporter_;
};

}  // namespace plumbline::workflows
