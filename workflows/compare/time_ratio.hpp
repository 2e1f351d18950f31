#pragma once

#include <array>
#include <cstddef>

#include "workflows/benchmark/workload.hpp"

// Measures the relative speed of two kernels.
namespace plumbline::workflows {

inline constexpr std::size_t timing_round_count = 12;

/// The new kernel's time divided by the old kernel's, with a 99% confidence interval.
struct TimeRatio {
  double median = 1;
  double low = 1;
  double high = 1;

  bool is_slower() const;
  bool is_faster() const;
};

/// The median of the rounds. The interval assumes only that they are independent.
TimeRatio summarize_ratios(std::array<double, timing_round_count> ratios);

/// Calls the two kernels alternately. Each round restarts both workers, because a process's memory layout and
/// core assignment bias all of its timings.
TimeRatio measure_time_ratio(Workload& old_workload, Workload& new_workload);

}  // namespace plumbline::workflows
