#include "fuzz.hpp"
#include "workflows/init/generate_manifest.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  workflows::generate_manifest(bytes, {.source_path = "fuzz.cl"});
}
