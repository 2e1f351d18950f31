#pragma once

#include <chrono>

namespace plumbline::cli {

/// Appears on standard error after one second, if that is a terminal. The destructor erases it.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `fraction` is from 0 to 1. A decrease starts a new pass and resets the time estimate.
  void show_progress(double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_;
  bool is_visible_ = false;
  double fraction_ = 0;
  Clock::time_point pass_start_time_ = Clock::now();
  Clock::time_point next_update_time_ = pass_start_time_ + std::chrono::seconds(1);
};

}  // namespace plumbline::cli
