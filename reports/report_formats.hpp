#pragma once

#include <string>

#include "reports/run_result.hpp"

// The content of each kind of report file; docs/commands.md describes the formats.
namespace plumbline::reports {

std::string format_json_report(const RunResult& run);
std::string format_junit_report(const RunResult& run);
std::string format_markdown_report(const RunResult& run);
std::string format_html_report(const RunResult& run);

}  // namespace plumbline::reports
