#pragma once

#include <string_view>

#include "cli/parser/command.hpp"
#include "reports/text_report.hpp"

namespace plumbline::cli {

/// Writes sanitized text to standard output and flushes it, so that progress is visible through a pipe.
void print_text(std::string_view text);

/// Prints to standard output, or to standard error if the result is an error.
void print_kernel_result(const reports::KernelResult& result,
                         reports::Verbosity verbosity = reports::Verbosity::normal);

ExitStatus get_exit_status(const reports::RunResult& run);

}  // namespace plumbline::cli
