#include "fuzz.hpp"
#include "golden/format.hpp"
#include "golden/index.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  if (bytes.substr(0, bytes.find('\n')).contains("index")) {
    golden::parse_index(bytes);
  } else {
    golden::parse_scenario(bytes);
  }
}
