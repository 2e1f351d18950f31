#include <cstring>

#include "fuzz.hpp"
#include "simulators/gen/isa/encoding.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  simulators::gen::Encoding encoding{};
  if (bytes.size() != sizeof encoding) return;
  std::memcpy(encoding.data(), bytes.data(), sizeof encoding);
  if (const auto instruction = simulators::gen::decode_instruction(encoding)) {
    require_invariant(simulators::gen::encode_instruction(*instruction) == encoding);
  }
}
