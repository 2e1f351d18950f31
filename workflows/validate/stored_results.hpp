#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "properties/validation/validator.hpp"
#include "snapshots/snapshot.hpp"

// Validates the accelerations that an external program has stored for a snapshot; see docs/judge.md.
namespace plumbline::workflows {

struct StoredResultsSource {
  std::string snapshot_path;
  SnapshotOptions snapshot_options;
  std::optional<std::string> results_path;  ///< If absent, the results are read from the snapshot.
  std::vector<std::string> result_columns;
  std::optional<std::map<double, double>> eps_by_type;  ///< Replaces the snapshot's softening lengths.
};

/// Returns the snapshot, with one stored result per body. Throws InputError.
Snapshot load_stored_results(const StoredResultsSource& source);

struct LawSettings {
  double g = 1;
  double eps = 0;
  bool overrides_body_eps = false;        ///< Otherwise `eps` applies only if the bodies have no lengths.
  std::optional<SofteningLaw> softening;  ///< By default the snapshot's law, or else Plummer's.
  oracle::PairRule pair_rule = oracle::PairRule::max;
};

/// The result refers to the softening lengths in `snapshot`.
oracle::SoftenedLaw select_force_law(const Snapshot& snapshot, const LawSettings& settings);

/// The declared arithmetic of the program, and how to validate its results.
struct StoredResultsOptions {
  Precision precision = Precision::f64;
  double rsqrt_ulps = 2;
  properties::ValidationOptions validation;
};

/// Moves the bodies out of `snapshot`, because a copy may not fit in memory. Throws InputError.
properties::ValidationReport validate_stored_results(Snapshot&& snapshot, const oracle::SoftenedLaw& law,
                                                     const StoredResultsOptions& options);

}  // namespace plumbline::workflows
