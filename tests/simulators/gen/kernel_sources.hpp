#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"
#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::test {

/// The assembly source of HAXWell's N-body kernel, or nothing if ../shared does not exist.
inline std::optional<std::string> read_haxwell_kernel() {
  return read_third_party_source("glsl_and_gen_nbody.cpp").transform([](const std::string& text) {
    return extract_macro_argument(text, "NBODY_HAXWELL = STRINGIFY(");
  });
}

/// Reads a file of the bundled kernel gen-isa.
inline std::string read_gen_isa_file(const char* file_name) {
  return read_file(get_source_path("impls/gen-isa") / file_name, 1U << 20U);
}

}  // namespace plumbline::test
