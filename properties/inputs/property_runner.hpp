#pragma once

#include <cstdint>
#include <functional>

#include "properties/inputs/generators.hpp"

namespace plumbline::properties {

struct PropertySample {
  GeneratorConfig config;
  std::uint64_t seed = 0;  ///< For the problem and for any other values that the property draws.
};

struct PropertyConfig {
  std::uint64_t seed = 0;
  std::size_t sample_count = 0;
  std::size_t max_body_count = 2;
};

/// Returns whether `property` is true for all generated samples. The first counterexample is shrunk, and the
/// last call that returns false has the smallest one. An exception propagates without shrinking.
[[nodiscard]] bool check_property(const PropertyConfig& config,
                                  const std::function<bool(const PropertySample&)>& property);

}  // namespace plumbline::properties
