#pragma once

#include <optional>
#include <vector>

#include "properties/execution/check_context.hpp"
#include "properties/tree/probe_bounds.hpp"

namespace plumbline::properties::tree {

/// A test input with a few sources among massless tracers. The tracers determine the cells and are the
/// targets.
struct Probe {
  Bodies bodies;
  ForceLaw law;
  /// Whether the kernel gets 2^-60 of the largest mass (2^-120 in double precision) instead of each zero
  /// mass. A tree may skip massless cells, or compute 0 / 0 for their centers of mass.
  bool has_tracer_mass = true;
  std::optional<double> theta;  ///< Overrides the contract's.
};

/// A kernel's output for a probe, and the expected values.
struct ProbeResult {
  Probe probe;           ///< Adapted to the contract's domain.
  Problem kernel_input;  ///< Includes the tracer masses.
  Evaluation evaluation;
  std::vector<ProbeTarget> targets;
  Comparison comparison;

  /// The actual acceleration minus the direct sum.
  Vec3 compute_residual(const ProbeTarget& target) const;

  bool is_acceleration_within(const ExpectedValue& expected) const;

  /// The largest opening angle at which the pair of sources was merged into one cell, or 0 if it never was.
  double find_max_accepted_angle() const;

  /// The target for `body`, or the next one if that body was not sampled.
  const ProbeTarget& find_target(std::size_t body) const;

  /// The target with the largest error ratio. Requires a failed comparison.
  const ProbeTarget& get_worst_target() const { return find_target(*comparison.worst_mismatch->body); }
};

/// Runs probes for one check. The constructor skips the check if the contract has fixed_mass.
class ProbeRunner {
 public:
  explicit ProbeRunner(CheckContext& context);

  const Contract& get_contract() const { return context_->get_contract(); }

  void restart_kernel() const { context_->get_kernel().restart(); }

  /// Returns nothing if the probe is outside the contract's domain or exceeds a limit of the device. A
  /// runtime fault fails the check.
  std::optional<ProbeResult> run_probe(const Probe& probe) const;

  /// Like run_probe, but also returns nothing for a runtime fault, and does not affect the check's result.
  std::optional<ProbeResult> try_probe(const Probe& probe) const;

  /// Enlarges the probe until the contract's fixed softening length, if any, is at most the probe's own
  /// softening length or 2^-10, relative to the original size.
  Probe scale_for_fixed_softening(Probe probe) const;

 protected:
  CheckContext& get_context() const { return *context_; }

 private:
  template <class Evaluate>
  std::optional<ProbeResult> evaluate_probe(Probe probe, Evaluate evaluate_problem) const;

  CheckContext* context_;
  Domain massless_domain_;  ///< The contract's domain, extended by massless bodies.
};

}  // namespace plumbline::properties::tree
