#pragma once

#include <string>
#include <string_view>

#include "golden/scenario.hpp"
#include "golden/scenario_config.hpp"

// The text format of a golden file; see docs/golden.md.
namespace plumbline::golden {

inline constexpr std::string_view file_magic = "plumbline-golden";
inline constexpr int format_version = 1;

/// Runs the oracle and returns the file's text, which is identical on every machine. Throws InputError.
std::string generate_file_text(const ScenarioConfig& config);

/// Throws InputError, with the line number, if the text is corrupt, edited or of a newer version.
Scenario parse_scenario(std::string_view text);

/// The last line of a file whose preceding lines are `text`. Carriage returns are ignored.
std::string format_checksum_line(std::string_view text);

}  // namespace plumbline::golden
