#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "simulators/gen/isa/program.hpp"

// Translates the HAXWell assembly dialect, described in docs/gen.md, to legal Gen7.5 machine code.
namespace plumbline::simulators::gen {

/// Throws InputError with a message of the form "FILE:LINE:COLUMN: ...", where FILE is `file_name`.
Program assemble_source(std::string_view source, const std::string& file_name);

Program assemble_file(const std::filesystem::path& path);

}  // namespace plumbline::simulators::gen
