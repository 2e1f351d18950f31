#include "backends/manifest/manifest.hpp"
#include "fuzz.hpp"

void plumbline::test::fuzz(std::string_view bytes) { backends::parse_manifest(bytes, "kernel.toml"); }
