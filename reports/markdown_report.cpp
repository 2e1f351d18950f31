#include <fmt/core.h>

#include "reports/provenance.hpp"
#include "reports/report_formats.hpp"
#include "reports/text_report.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace plumbline::reports {
namespace {

/// Escapes `text` for use on one line or in a table cell.
std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : sanitize_text(text)) {
    if (std::string_view("\\`*_[]<>|&#!~$@").contains(c)) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string format_table_row(const KernelResult& result) {
  const std::string limits = escape_markdown(format_pass_limits(result));
  const std::string label = format_verdict(result) + (limits.empty() ? "" : ", " + limits);
  const bool has_run = result.get_max_body_count() > 0;
  return fmt::format("| {} | {} | {} | {} | {} |\n", escape_markdown(result.info.name),
                     result.has_passed() ? label : "**" + label + "**", escape_markdown(result.info.device),
                     has_run ? fmt::format("{:.2g}", result.get_max_error_ratio()) : "",
                     has_run ? std::to_string(result.get_max_body_count()) : "");
}

/// The details are an indented code block, because no content can terminate one.
std::string format_failure_section(const KernelResult& result) {
  const std::string lines = format_failure_details(result);
  return fmt::format("\n**{}**: {}\n{}", escape_markdown(result.info.name),
                     escape_markdown(format_cause(result)),
                     lines.empty() ? "" : "\n" + indent_lines(lines, "    "));
}

std::string format_details(const KernelResult& result) {
  std::string text = fmt::format("- {}\n", escape_markdown(result.info.name));
  for (const std::string& line : list_limitations(result))
    text += fmt::format("  - {}\n", escape_markdown(line));
  for (const auto& [label, value] : list_provenance(result)) {
    if (!value.empty()) text += fmt::format("  - {}: {}\n", label, escape_markdown(value));
  }
  return text;
}

}  // namespace

std::string format_markdown_report(const RunResult& run) {
  std::string text = fmt::format("## Plumbline: {}\n\n", format_summary(run));
  text += "| Kernel | Verdict | Device | Worst error / bound | Largest N |\n|---|---|---|--:|--:|\n";
  for (const KernelResult& result : run.kernels) text += format_table_row(result);
  for (const KernelResult& result : run.kernels) {
    for (const std::string& line : result.comparison_lines) text += "\n" + escape_markdown(line) + "\n";
    if (!result.has_passed()) text += format_failure_section(result);
  }
  text += "\n<details><summary>Restrictions, skipped checks, devices and sources</summary>\n\n";
  for (const KernelResult& result : run.kernels) text += format_details(result);
  return text + fmt::format("\n</details>\n\n{}; built by {}.\n", escape_markdown(format_heading(run)),
                            get_compiler_version());
}

}  // namespace plumbline::reports
