#pragma once

#include <vector>

#include "cli/parser/command.hpp"
#include "golden/maintenance.hpp"

namespace plumbline::cli {

/// Prints one line per file and a summary, for `golden verify` and `golden regen`.
ExitStatus print_golden_reports(const golden::Directory& directory,
                                const std::vector<golden::FileReport>& reports);

}  // namespace plumbline::cli
