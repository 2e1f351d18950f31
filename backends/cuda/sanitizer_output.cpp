#include "backends/cuda/sanitizer_output.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "backends/cuda/compiler_output.hpp"
#include "support/text.hpp"

namespace plumbline::backends::cuda {
namespace {

/// A report is a sequence of lines with the tool's prefix, and ends at a line that has only the prefix. In
/// the result, each line is preceded by a line feed instead of the prefix.
std::vector<std::string> split_reports(std::string_view output) {
  constexpr std::string_view prefix = "========= ";
  std::vector<std::string> reports(1);
  for (const std::string& line : split_lines(output)) {
    if (!line.starts_with(trim_whitespace(prefix))) continue;
    if (contains_any(line, {"COMPUTE-SANITIZER", "Host Frame", "host backtrace"})) continue;
    if (line.size() <= prefix.size()) {
      reports.emplace_back();
    } else {
      reports.back() += "\n" + line.substr(prefix.size());
    }
  }
  return reports;
}

}  // namespace

std::optional<KernelFault> find_first_sanitizer_fault(std::string_view output) {
  using Kind = KernelFault::Kind;
  for (const std::string& report : split_reports(output)) {
    if (report.contains("\nInvalid __")) {
      return KernelFault(Kind::out_of_bounds, "compute-sanitizer found an invalid access" + report);
    }
    // Write-write races are left to the simulator, because this tool also reports writes of the same value.
    if (report.contains("Race reported") && report.contains("Read access")) {
      return KernelFault(Kind::race, "compute-sanitizer found a race in shared memory" + report);
    }
    if (report.contains("Barrier error")) {
      return KernelFault(Kind::barrier, "compute-sanitizer found a divergent barrier" + report);
    }
  }
  return std::nullopt;
}

bool has_sanitizer_failed(std::string_view output) {
  return std::ranges::any_of(split_reports(output), [](const std::string& report) {
    return contains_any(report, {"Internal Sanitizer Error", "might go undetected"}) ||
           (report.contains("\nError: ") && !report.contains("Race reported"));
  });
}

}  // namespace plumbline::backends::cuda
