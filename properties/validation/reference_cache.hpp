#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "golden/scenario.hpp"
#include "properties/bounds/force_bounds.hpp"
#include "properties/validation/persistent_cache.hpp"
#include "properties/validation/sampling.hpp"

namespace plumbline::properties {

/// Computes the oracle's results once for all kernels. It is thread-safe.
class ReferenceCache {
 public:
  /// For a problem with more than `max_pair_count` pairs, only a sample of the bodies is computed.
  ReferenceCache(double max_pair_count, std::vector<std::filesystem::path> golden_directories,
                 std::shared_ptr<const PersistentCache> persistent_cache = {});

  std::vector<ExpectedValue> get_expected_values(const Problem& problem, const Contract& contract);

  /// The bundled golden files, followed by those in `golden_directories`.
  const std::vector<golden::Scenario>& get_scenarios();

  /// The elements of get_scenarios() that come from `golden_directories`.
  std::span<const golden::Scenario> get_user_scenarios();

  /// `scenario` must be an element of get_scenarios().
  bool is_user_scenario(const golden::Scenario& scenario) { return &scenario >= get_user_scenarios().data(); }

 private:
  struct Entry {
    std::mutex mutex;
    std::vector<ReferenceValue> references;
  };

  std::shared_ptr<Entry> find_or_add_entry(const Problem& problem, Precision precision);
  std::vector<ReferenceValue> load_or_compute_references(const Problem& problem, Precision precision) const;

  double max_pair_count_;
  std::vector<std::filesystem::path> golden_directories_;
  std::shared_ptr<const PersistentCache> persistent_cache_;
  std::mutex entries_mutex_;
  std::unordered_map<std::string, std::shared_ptr<Entry>> entries_;
  std::size_t cached_body_count_ = 0;
  std::mutex scenarios_mutex_;
  std::vector<golden::Scenario> scenarios_;
  std::size_t bundled_scenario_count_ = 0;
};

}  // namespace plumbline::properties
