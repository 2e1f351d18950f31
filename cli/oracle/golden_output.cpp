#include "cli/oracle/golden_output.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace plumbline::cli {

ExitStatus print_golden_reports(const golden::Directory& directory,
                                const std::vector<golden::FileReport>& reports) {
  for (const auto& [file_name, file_status, detail] : reports) {
    fmt::print("{:<8} {}{}{}\n", file_status, file_name, detail.empty() ? "" : ": ", detail);
  }
  const auto failure_count = std::ranges::count_if(reports, &golden::FileReport::is_failure);
  fmt::print("{}: {} good, {} bad\n", std::filesystem::weakly_canonical(directory.path).string(),
             std::ssize(reports) - failure_count, failure_count);
  return failure_count == 0 ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace plumbline::cli
