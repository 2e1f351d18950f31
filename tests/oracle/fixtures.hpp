#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "golden/scenario_config.hpp"
#include "oracle/numbers/double_double.hpp"
#include "support/errors.hpp"

namespace plumbline::oracle {

inline golden::ScenarioConfig get_bundled_config(const std::string& name) {
  const std::vector<golden::ScenarioConfig> configs = golden::make_bundled_configs();
  return *std::ranges::find(configs, name, &golden::ScenarioConfig::name);
}

inline double compute_distance(const DoubleDouble& a, const DoubleDouble& b) { return abs(a - b).hi; }

inline auto throws_input_error(const std::string& substring) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(substring));
}

}  // namespace plumbline::oracle
