#include "workflows/validate/stored_results.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace plumbline::workflows {
namespace {

void assign_eps_by_type(Snapshot& snapshot, const std::map<double, double>& eps_by_type) {
  if (snapshot.type.empty()) {
    throw InputError(
        "--eps-by-type requires a snapshot with body types, such as a table with a column 'type'");
  }
  snapshot.softening.resize(snapshot.type.size());
  std::ranges::transform(snapshot.type, snapshot.softening.begin(), [&](int type) {
    const auto match = eps_by_type.find(type);
    if (match == eps_by_type.end())
      throw InputError(fmt::format("--eps-by-type has no length for type {}", type));
    return match->second;
  });
}

}  // namespace

Snapshot load_stored_results(const StoredResultsSource& source) {
  SnapshotOptions options = source.snapshot_options;
  options.stored_field = !source.results_path;
  Snapshot snapshot = read_snapshot(source.snapshot_path, options);
  if (source.results_path) snapshot.stored_field = read_results(*source.results_path, source.result_columns);
  const std::size_t result_count = snapshot.stored_field.acceleration.size();
  if (result_count == 0) {
    throw InputError(fmt::format("{} does not store the acceleration of every body; specify --results",
                                 source.snapshot_path));
  }
  if (result_count != snapshot.bodies.size()) {
    throw InputError(fmt::format("{} has {} rows, but {} has {} bodies",
                                 source.results_path.value_or(source.snapshot_path), result_count,
                                 source.snapshot_path, snapshot.bodies.size()));
  }
  if (source.eps_by_type) assign_eps_by_type(snapshot, *source.eps_by_type);
  return snapshot;
}

oracle::SoftenedLaw select_force_law(const Snapshot& snapshot, const LawSettings& settings) {
  oracle::SoftenedLaw law{
      .g = settings.g,
      .softening = settings.softening.value_or(snapshot.softening_law.value_or(SofteningLaw::plummer)),
      .eps = settings.eps,
      .pair_rule = settings.pair_rule};
  if (!snapshot.softening.empty() && !settings.overrides_body_eps) {
    law.eps = 1;
    law.eps_factors = snapshot.softening;
  }
  return law;
}

properties::ValidationReport validate_stored_results(Snapshot&& snapshot, const oracle::SoftenedLaw& law,
                                                     const StoredResultsOptions& options) {
  const Problem problem{.bodies = std::move(snapshot.bodies), .law = {.g = law.g}};
  return properties::validate_field(
      {problem, law, snapshot.stored_field, options.precision, options.rsqrt_ulps}, options.validation);
}

}  // namespace plumbline::workflows
