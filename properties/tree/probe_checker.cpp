#include "properties/tree/probe_checker.hpp"

#include "properties/execution/body_removal.hpp"
#include "properties/tree/probe_diagnosis.hpp"

namespace plumbline::properties::tree {
namespace {

/// Removes bodies while the same invariant stays violated.
ProbeResult shrink_probe_failure(ProbeResult failure, const ProbeRunner& runner) {
  const TreeInvariant invariant = failure.get_worst_target().invariant;
  minimize_bodies(failure.probe.bodies, {.max_attempt_count = 200}, [&](const BodyRange& range) {
    Probe candidate = failure.probe;
    erase_body_range(candidate.bodies, range);
    std::optional<ProbeResult> result = runner.try_probe(candidate);
    if (!result || result->comparison.is_within_bounds() || result->get_worst_target().invariant != invariant)
      return false;
    // Padding to the contract's n_multiple or n_min may have restored the body count.
    if (result->probe.bodies.size() >= failure.probe.bodies.size()) return false;
    failure = std::move(*result);
    return true;
  });
  return failure;
}

}  // namespace

void ProbeChecker::record_result(const ProbeResult& result) const {
  if (result.comparison.is_within_bounds()) {
    get_context().record_comparison(result.comparison, result.kernel_input);
    return;
  }
  Diagnosis diagnosis = diagnose_probe_failure(result, *this);
  // Stale state from a previous call would make any smaller input fail too.
  const ProbeResult smallest =
      diagnosis.fault == FaultKind::stale_tree ? result : shrink_probe_failure(result, *this);
  diagnosis.details = format_probe_evidence(smallest);
  get_context().record_comparison(smallest.comparison, smallest.kernel_input, std::move(diagnosis));
}

std::optional<ProbeResult> ProbeChecker::check_probe(const Probe& probe) const {
  std::optional<ProbeResult> result = run_probe(probe);
  if (result) record_result(*result);
  return result;
}

}  // namespace plumbline::properties::tree
