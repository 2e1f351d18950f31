#include "properties/validation/reference_cache.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <string_view>

#include "model/problem.hpp"
#include "support/serialization.hpp"

namespace plumbline::properties {
namespace {

/// Recomputing a smaller system is faster than a lookup.
constexpr std::size_t min_cached_body_count = 16;

/// The capacity of the cache in memory, which uses about 200 bytes per body.
constexpr std::size_t max_cached_body_count = 1'500'000;

/// The oracle takes about 2 ms for this many pairs; above that, reading a file is faster.
constexpr double min_persistent_pair_count = 3e5;

constexpr double min_target_count = 256;

/// Covers every member of Problem. The members that do not affect the references are reset first.
std::string make_cache_key(Problem problem, Precision precision) {
  problem.theta = 0;
  problem.potential_requested = false;
  return serialize_to_string(problem, precision);
}

std::string_view get_bytes(const std::vector<ReferenceValue>& references) {
  static_assert(std::is_trivially_copyable_v<ReferenceValue>);
  return {reinterpret_cast<const char*>(references.data()), references.size() * sizeof(ReferenceValue)};
}

}  // namespace

ReferenceCache::ReferenceCache(double max_pair_count, std::vector<std::filesystem::path> golden_directories,
                               std::shared_ptr<const PersistentCache> persistent_cache)
    : max_pair_count_(max_pair_count),
      golden_directories_(std::move(golden_directories)),
      persistent_cache_(std::move(persistent_cache)) {}

std::shared_ptr<ReferenceCache::Entry> ReferenceCache::find_or_add_entry(const Problem& problem,
                                                                         Precision precision) {
  auto entry = std::make_shared<Entry>();
  const std::size_t body_count = problem.bodies.size();
  if (body_count < min_cached_body_count) return entry;
  std::string key = make_cache_key(problem, precision);
  const std::scoped_lock lock(entries_mutex_);
  if (const auto match = entries_.find(key); match != entries_.end()) return match->second;
  if (cached_body_count_ + body_count <= max_cached_body_count) {
    key.shrink_to_fit();
    entries_.emplace(std::move(key), entry);
    cached_body_count_ += body_count;
  }
  return entry;
}

std::vector<ReferenceValue> ReferenceCache::load_or_compute_references(const Problem& problem,
                                                                       Precision precision) const {
  const double source_count = count_sources(problem.bodies);
  const double max_target_count = std::max(min_target_count, max_pair_count_ / std::max(source_count, 1.0));
  const std::size_t body_count = problem.bodies.size();
  const std::vector<std::size_t> targets =
      sample_targets(body_count, std::min<double>(body_count, max_target_count));
  if (!persistent_cache_ || source_count * targets.size() < min_persistent_pair_count) {
    return compute_references(problem, precision, targets);
  }

  const std::string key = make_cache_key(problem, precision) + serialize_to_string(targets.size());
  std::vector<ReferenceValue> references(targets.size());
  if (const auto value = persistent_cache_->find(key);
      value && value->size() == get_bytes(references).size()) {
    std::memcpy(references.data(), value->data(), value->size());
    return references;
  }
  references = compute_references(problem, precision, targets);
  persistent_cache_->add(key, get_bytes(references));
  return references;
}

std::vector<ExpectedValue> ReferenceCache::get_expected_values(const Problem& problem,
                                                               const Contract& contract) {
  const Precision precision = get_working_precision(contract);
  const std::shared_ptr<Entry> entry = find_or_add_entry(problem, precision);
  {
    const std::scoped_lock lock(entry->mutex);
    if (entry->references.empty()) entry->references = load_or_compute_references(problem, precision);
  }
  return compute_bounds(entry->references, problem, contract);
}

const std::vector<golden::Scenario>& ReferenceCache::get_scenarios() {
  const std::scoped_lock lock(scenarios_mutex_);
  if (scenarios_.empty()) {
    std::vector<golden::Scenario> loaded = golden::load_directory(golden::get_bundled_directory());
    bundled_scenario_count_ = loaded.size();
    for (const auto& directory : golden_directories_) {
      std::vector<golden::Scenario> user_scenarios = golden::load_directory(directory);
      if (user_scenarios.empty()) {
        throw InputError("the index of " + directory.string() +
                         " is empty; expected at least one golden file");
      }
      loaded.append_range(user_scenarios | std::views::as_rvalue);
    }
    scenarios_ = std::move(loaded);
  }
  return scenarios_;
}

std::span<const golden::Scenario> ReferenceCache::get_user_scenarios() {
  const std::span scenarios(get_scenarios());
  return scenarios.subspan(bundled_scenario_count_);
}

}  // namespace plumbline::properties
