#include "cli/arguments/output.hpp"

#include <iostream>

#include "support/text.hpp"

namespace plumbline::cli {

using reports::KernelStatus;

void print_text(std::string_view text) { std::cout << sanitize_text(text) << std::flush; }

void print_kernel_result(const reports::KernelResult& result, reports::Verbosity verbosity) {
  std::ostream& stream = result.get_status() == KernelStatus::error ? std::cerr : std::cout;
  stream << reports::format_kernel_result(result, verbosity) << std::flush;
}

ExitStatus get_exit_status(const reports::RunResult& run) {
  switch (run.get_status()) {
    case KernelStatus::pass:
      return ExitStatus::success;
    case KernelStatus::fail:
      return ExitStatus::failure;
    case KernelStatus::error:
      return ExitStatus::error;
    case KernelStatus::skip:
    case KernelStatus::uninformative:
      break;
  }
  return ExitStatus::nothing_checked;
}

}  // namespace plumbline::cli
