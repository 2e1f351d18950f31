#pragma once

#include <string>

#include "golden/format.hpp"

namespace plumbline::golden {

inline ScenarioConfig make_two_body_config(const std::string& name) {
  return {name,
          "A pair",
          {{.mass = 1}, {{3, 0, 0}, {0, 0.5, 0}, 1}},
          {},
          make_trajectory_configs(0.125, choose_checkpoint_steps(4, 2)),
          {0.5}};
}

/// Makes edited text pass the checksum test, as if another release had written it.
inline std::string update_checksum(const std::string& text) {
  const std::string content = text.substr(0, text.rfind("checksum "));
  return content + format_checksum_line(content);
}

}  // namespace plumbline::golden
