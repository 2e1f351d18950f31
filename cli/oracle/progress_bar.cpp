#include "cli/oracle/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace plumbline::cli {
namespace {

constexpr int bar_width = 40;
constexpr const char* erase_line_sequence = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (is_visible_) std::fputs(erase_line_sequence, stderr);
}

void ProgressBar::show_progress(double fraction) {
  if (!is_terminal_) return;
  const Clock::time_point now = Clock::now();
  if (fraction < fraction_) pass_start_time_ = now;
  fraction_ = std::min(fraction, 1.0);
  if (now < next_update_time_ || fraction_ <= 0) return;
  next_update_time_ = now + std::chrono::milliseconds(100);
  is_visible_ = true;
  const double remaining_seconds =
      std::chrono::duration<double>(now - pass_start_time_).count() * (1 / fraction_ - 1);
  fmt::print(stderr, "{}[{:<{}}] {:3.0f}%  {:.0f} s left", erase_line_sequence,
             std::string(static_cast<std::size_t>(fraction_ * bar_width), '#'), bar_width, 100 * fraction_,
             remaining_seconds);
}

}  // namespace plumbline::cli
