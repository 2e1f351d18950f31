#include "properties/validation/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/domain.hpp"
#include "oracle/forces.hpp"
#include "plumbline/core/random.hpp"

namespace plumbline::properties {
namespace {

/// One random index from each of `stratum_count` equal parts of [0, index_count).
std::vector<std::size_t> sample_strata(std::size_t index_count, std::size_t stratum_count, Random random) {
  std::vector<std::size_t> indices(stratum_count);
  for (std::size_t k = 0; k < stratum_count; ++k) {
    const std::size_t first = k * index_count / stratum_count;
    indices[k] = first + random.sample_index((k + 1) * index_count / stratum_count - first);
  }
  return indices;
}

}  // namespace

std::vector<std::size_t> sample_targets(std::size_t body_count, std::size_t target_count) {
  if (target_count >= body_count) return oracle::make_index_range(0, body_count);
  const std::size_t edge_count = target_count / 8;
  std::vector<std::size_t> targets = oracle::make_index_range(0, edge_count);
  for (const std::size_t index :
       sample_strata(body_count - 2 * edge_count, target_count - 2 * edge_count, Random(0, "targets"))) {
    targets.push_back(edge_count + index);
  }
  targets.append_range(oracle::make_index_range(body_count - edge_count, body_count));
  return targets;
}

std::vector<std::size_t> sample_result_targets(const Field& field, std::size_t target_count,
                                               std::uint64_t seed) {
  const std::vector<Vec3>& accelerations = field.acceleration;
  const std::size_t body_count = accelerations.size();
  if (target_count >= body_count) return oracle::make_index_range(0, body_count);
  std::vector<std::size_t> targets = sample_strata(body_count, target_count, Random(seed, "judge"));
  const auto include_body = [&](std::size_t index) {
    if (index < body_count) targets[((index + 1) * target_count - 1) / body_count] = index;
  };
  include_body(0);
  include_body(body_count - 1);
  include_body(std::ranges::find(accelerations, Vec3{}) - accelerations.begin());
  if (!field.potential.empty()) {
    include_body(
        std::ranges::find_if_not(field.potential, [](double value) { return std::isfinite(value); }) -
        field.potential.begin());
  }
  include_body(std::ranges::find_if_not(accelerations, oracle::is_finite) - accelerations.begin());
  return targets;
}

}  // namespace plumbline::properties
