#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "plumbline/core/problem.hpp"

namespace plumbline::properties {

inline constexpr std::uint64_t default_seed = 1;

struct SuiteConfig {
  std::uint64_t seed = default_seed;
  bool thorough = false;
  bool keep_going = false;                                ///< Run the remaining checks after a failure.
  std::optional<Problem> snapshot;                        ///< The user's system, not yet rounded.
  std::vector<std::filesystem::path> golden_directories;  ///< In addition to the bundled directory.
  bool omit_unseeded_checks = false;     ///< Omit the checks whose inputs do not depend on the seed.
  std::optional<double> max_pair_count;  ///< Overrides choose_max_pair_count.
};

/// A problem with more pairs than this is compared with the oracle at a sample of its bodies. The larger
/// limit takes the oracle about half a minute.
inline double choose_max_pair_count(const SuiteConfig& config) {
  constexpr double default_limit = 5e8;
  constexpr double extended_limit = 5e9;
  const double body_count = config.snapshot ? static_cast<double>(config.snapshot->bodies.size()) : 0;
  // The factor 2 leaves room for padding.
  const bool has_large_snapshot = 2 * body_count * body_count > default_limit;
  return config.max_pair_count.value_or(config.thorough || has_large_snapshot ? extended_limit
                                                                              : default_limit);
}

}  // namespace plumbline::properties
