#include "workflows/compare/time_ratio.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

namespace plumbline::workflows {
namespace {

/// Code alignment alone can change the time by this factor, so a smaller change is not significant.
constexpr double min_significant_ratio = 1.02;

/// Returns the ratio of the fastest calls, because background load can only add time.
double measure_round(const std::array<Workload*, 2>& workloads, std::size_t first_index) {
  using Clock = std::chrono::steady_clock;
  constexpr auto min_duration = std::chrono::milliseconds(150);
  constexpr std::size_t min_call_count = 4;
  for (const std::size_t index : {first_index, 1 - first_index}) {
    workloads.at(index)->restart_kernel();
    workloads.at(index)->run_evaluation();
  }
  std::array<double, 2> min_seconds_per_pair{};
  min_seconds_per_pair.fill(std::numeric_limits<double>::infinity());
  const Clock::time_point end_time = Clock::now() + min_duration;
  for (std::size_t call_index = 0;
       call_index < min_call_count || call_index % 2 == 1 || Clock::now() < end_time; ++call_index) {
    const std::size_t index = (first_index + call_index) % 2;
    min_seconds_per_pair.at(index) =
        std::min(min_seconds_per_pair.at(index),
                 workloads.at(index)->run_evaluation().seconds / workloads.at(index)->get_pair_count());
  }
  return min_seconds_per_pair[1] / min_seconds_per_pair[0];
}

}  // namespace

bool TimeRatio::is_slower() const { return low > min_significant_ratio; }

bool TimeRatio::is_faster() const { return high < 1 / min_significant_ratio; }

// The true median lies below the second smallest of 12 rounds with probability 13 / 4096, and as often above
// the second largest, so the confidence level is 99.4%.
TimeRatio summarize_ratios(std::array<double, timing_round_count> ratios) {
  std::ranges::sort(ratios);
  return {(ratios[timing_round_count / 2 - 1] + ratios[timing_round_count / 2]) / 2, ratios[1],
          ratios[timing_round_count - 2]};
}

TimeRatio measure_time_ratio(Workload& old_workload, Workload& new_workload) {
  std::array<double, timing_round_count> ratios{};
  for (std::size_t round = 0; round < timing_round_count; ++round) {
    ratios.at(round) = measure_round({&old_workload, &new_workload}, round % 2);
  }
  return summarize_ratios(ratios);
}

}  // namespace plumbline::workflows
