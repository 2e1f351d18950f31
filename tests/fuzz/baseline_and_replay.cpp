#include "fuzz.hpp"
#include "workflows/baseline/baseline_file.hpp"
#include "workflows/replay/replay_file.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  try {
    workflows::BaselineFile::parse(bytes, "baseline.toml");
  } catch (const InputError&) {
    workflows::parse_replay(bytes, "replay.toml");
  }
}
