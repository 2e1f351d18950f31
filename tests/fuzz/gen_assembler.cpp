#include "fuzz.hpp"
#include "simulators/gen/assembler/assembler.hpp"

void plumbline::test::fuzz(std::string_view bytes) { simulators::gen::assemble_source(bytes, "fuzz.gen"); }
