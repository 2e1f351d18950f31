#pragma once

#include <cstdint>
#include <memory>

#include "properties/validation/persistent_cache.hpp"

namespace plumbline::workflows {

/// A cache of oracle results in the directory of the compile cache. Returns null if there is no such
/// directory, or if `seed` is not the default: those inputs rarely recur and would only fill the disk.
std::shared_ptr<const properties::PersistentCache> open_oracle_cache(std::uint64_t seed);

}  // namespace plumbline::workflows
