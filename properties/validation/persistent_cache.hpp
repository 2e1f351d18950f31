#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plumbline::properties {

/// A thread-safe key-value store that keeps the oracle's results between runs. It may evict any entry, and
/// must treat an entry that is corrupt or from another build as a miss.
class PersistentCache {
 public:
  virtual ~PersistentCache() = default;

  virtual std::optional<std::string> find(std::string_view key) const = 0;
  virtual void add(std::string_view key, std::string_view value) const = 0;
};

}  // namespace plumbline::properties
