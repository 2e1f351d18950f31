#pragma once

#include <array>
#include <utility>

#include "support/enum_names.hpp"
#include "support/errors.hpp"

namespace plumbline::properties {

/// The classification of a diagnosed failure. docs/checks.md and docs/trees.md describe each kind.
enum class FaultKind {
  unknown,

  // The wrong set of pairs is summed.
  missing_sources,
  doubled_sources,
  misread_sources,
  padding,

  // The output is not a function of the input alone.
  unwritten_targets,
  stale_state,
  uninitialized,
  nondeterminism,

  // The pair term or the memory layout is wrong.
  sign,
  force,
  wrong_mass,
  gravitational_constant,
  softening,
  power,
  component,
  factor,
  self_term,
  layout,

  // The arithmetic is less precise than declared.
  rsqrt,
  precision,
  cancellation,

  // The fault occurs in a part of the domain only.
  threshold,
  zero_softening,
  zero_mass,
  coincident_bodies,
  equal_values,
  size,
  potential,
  special_input,

  // The time step is wrong.
  scheme,
  step,

  // Runtime faults.
  crash,
  hang,
  error_status,
  out_of_bounds,
  input_changed,
  race,
  barrier,

  // Faults of tree codes.
  lost_bodies,
  repeated_bodies,
  center_of_mass,
  opening_test,
  quadrupole,
  cell_potential,
  cell_arithmetic,
  stale_tree,
  not_finite,
};

/// The values of the `fault` field in JSON reports.
constexpr auto list_enum_names(FaultKind) {
  // clang-format off
  return std::array{
      "unknown",
      "missing-sources", "doubled-sources", "misread-sources", "padding",
      "unwritten-targets", "stale-state", "uninitialised", "nondeterminism",
      "sign", "force", "wrong-mass", "G", "softening", "power", "component", "factor", "self-term", "layout",
      "root", "precision", "cancellation",
      "threshold", "zero-softening", "zero-mass", "coincident-bodies", "equal-values", "size", "potential",
      "special-input",
      "scheme", "step",
      "crash", "hang", "error-status", "out-of-bounds", "input-changed", "race", "barrier",
      "lost-bodies", "repeated-bodies", "centre-of-mass", "opening-test", "quadrupole", "cell-potential",
      "cell-arithmetic", "stale-tree", "not-finite"};
  // clang-format on
}

static_assert(list_enum_names(FaultKind{}).size() == std::to_underlying(FaultKind::not_finite) + 1);

inline FaultKind get_fault_kind(const KernelFault& fault) {
  switch (fault.kind) {
    case KernelFault::Kind::crash:
      return FaultKind::crash;
    case KernelFault::Kind::hang:
      return FaultKind::hang;
    case KernelFault::Kind::error_status:
      return FaultKind::error_status;
    case KernelFault::Kind::out_of_bounds:
      return FaultKind::out_of_bounds;
    case KernelFault::Kind::input_changed:
      return FaultKind::input_changed;
    case KernelFault::Kind::uninitialized:
      return FaultKind::uninitialized;
    case KernelFault::Kind::race:
      return FaultKind::race;
    case KernelFault::Kind::barrier:
      return FaultKind::barrier;
  }
  return FaultKind::unknown;
}

}  // namespace plumbline::properties
