#pragma once

#include <optional>

#include "properties/tree/probe_runner.hpp"

namespace plumbline::properties::tree {

/// A ProbeRunner that also records its results in the check's result.
class ProbeChecker : public ProbeRunner {
 public:
  using ProbeRunner::ProbeRunner;

  /// Counts one test case. A failed one is diagnosed and shrunk, and ends the check.
  void record_result(const ProbeResult& result) const;

  /// Runs the probe and records its result, if there is one.
  std::optional<ProbeResult> check_probe(const Probe& probe) const;
};

}  // namespace plumbline::properties::tree
