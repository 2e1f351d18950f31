#include "workflows/validate/validation_text.hpp"

#include <fmt/core.h>

namespace plumbline::workflows {
namespace {

std::string format_quantiles(const ErrorQuantiles& errors) {
  return fmt::format("median {:.2e}, 99th percentile {:.2e}, maximum {:.2e}", errors.median, errors.p99,
                     errors.max);
}

}  // namespace

std::string format_validation_report(const properties::ValidationReport& report, std::size_t body_count,
                                     std::uint64_t seed) {
  const std::string targets =
      report.target_count == body_count
          ? fmt::format("all {} bodies", body_count)
          : fmt::format("a sample of {} of the {} bodies (seed {})", report.target_count, body_count, seed);
  std::string text =
      fmt::format("judged:     {}, against direct sums in {}{}\n", targets,
                  report.is_reference_double_double ? "double-double" : "compensated double",
                  report.input_precision == Precision::f32 ? " over the bodies rounded to f32" : "");
  text += fmt::format("|da|/|a|:   {} (body {})\n", format_quantiles(report.errors), report.worst_body_index);
  if (report.potential_errors)
    text += fmt::format("potential:  {}\n", format_quantiles(*report.potential_errors));
  text += fmt::format("verdict:    {}: {}\n", report.verdict, report.reason);
  if (const auto& mismatch = report.worst_mismatch; mismatch && report.verdict == properties::Verdict::fail) {
    text += fmt::format("worst:      {} of body {} is {}; expected {} within {:.2e}\n", mismatch->quantity,
                        *mismatch->body, mismatch->actual, mismatch->expected, mismatch->bound);
  }
  for (const std::string& explanation : report.explanations) text += explanation + '\n';
  return text;
}

}  // namespace plumbline::workflows
