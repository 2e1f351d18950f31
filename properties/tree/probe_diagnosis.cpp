#include "properties/tree/probe_diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

/// A smaller relative error for a single source indicates rounding, not a wrong mass or center of mass.
constexpr double max_rounding_error = 0x1p-14;

Diagnosis make_center_of_mass_diagnosis() {
  return {FaultKind::center_of_mass,
          "wrong center of mass: an accepted cell is expanded about another point than the center of mass of "
          "its bodies"};
}

Diagnosis make_quadrupole_diagnosis() {
  return {FaultKind::quadrupole,
          "wrong quadrupole: cells have the right mass and center, but the next term is missing, or has the "
          "wrong sign, factor or shift to the parent's center"};
}

bool is_passing_probe(const Probe& probe, const ProbeRunner& runner) {
  const std::optional<ProbeResult> result = runner.try_probe(probe);
  return result && result->comparison.is_within_bounds();
}

double compute_relative_residual(const ProbeResult& result, const ProbeTarget& target) {
  const double magnitude = norm(round_to_double(target.direct_sum.force.acceleration));
  return magnitude > 0 ? norm(result.compute_residual(target)) / magnitude : 0;
}

double compute_max_relative_residual(const ProbeResult& result) {
  double max_residual = 0;
  for (const ProbeTarget& target : result.targets) {
    max_residual = std::max(max_residual, compute_relative_residual(result, target));
  }
  return max_residual;
}

std::optional<Diagnosis> diagnose_stale_tree(const ProbeResult& failure, const ProbeRunner& runner) {
  runner.restart_kernel();
  if (!is_passing_probe(failure.probe, runner)) return std::nullopt;
  return Diagnosis{
      FaultKind::stale_tree,
      "the same input passes after a restart: cells or moments are kept from an earlier call, or "
      "are built with a race"};
}

std::optional<Diagnosis> diagnose_massless_cells(const ProbeResult& failure, const ProbeRunner& runner) {
  if (failure.probe.has_tracer_mass) return std::nullopt;
  Probe probe = failure.probe;
  probe.has_tracer_mass = true;
  if (!is_passing_probe(probe, runner)) return std::nullopt;
  return Diagnosis{FaultKind::center_of_mass,
                   "wrong center of mass for a massless cell, probably from 0 / 0: the same input passes if "
                   "every mass is positive (which needs_mass = true declares)"};
}

std::optional<Diagnosis> diagnose_non_finite_output(const ProbeResult& failure,
                                                    const ProbeRunner& /*runner*/) {
  if (std::isfinite(failure.comparison.worst_mismatch->actual)) return std::nullopt;
  return Diagnosis{FaultKind::not_finite,
                   "the tree gives NaN or infinity, or leaves a body's output unwritten"};
}

std::optional<Diagnosis> diagnose_cell_softening(const ProbeResult& failure, const ProbeRunner& runner) {
  if (failure.probe.law.eps2 == 0 || failure.get_worst_target().invariant == TreeInvariant::must_open) {
    return std::nullopt;
  }
  Probe unsoftened = failure.probe;
  unsoftened.law.eps2 = 0;
  if (!is_passing_probe(runner.scale_for_fixed_softening(unsoftened), runner)) return std::nullopt;
  return Diagnosis{
      FaultKind::softening,
      "wrong softening of accepted cells: the same bodies pass when the softening is negligible"};
}

std::optional<Diagnosis> diagnose_cell_potential(const ProbeResult& failure, const ProbeRunner& /*runner*/) {
  const Mismatch& mismatch = *failure.comparison.worst_mismatch;
  if (!mismatch.is_potential()) return std::nullopt;
  const ProbeTarget& target = failure.get_worst_target();
  if (target.invariant == TreeInvariant::far_cluster) {
    return Diagnosis{FaultKind::quadrupole, "wrong quadrupole in the potential: the accelerations are right"};
  }
  // The acceleration's bound allows for underflow of a tracer's force, so a fault in both outputs may exceed
  // only the potential's bound.
  if (compute_relative_residual(failure, target) > 0.1 * std::abs(mismatch.actual / mismatch.expected - 1)) {
    return std::nullopt;
  }
  return Diagnosis{FaultKind::cell_potential,
                   "the potential of accepted cells is wrong, though their acceleration is right"};
}

/// With one or two sources, a residual that is an integer multiple of a source's term identifies that source.
std::optional<Diagnosis> diagnose_source_multiplicity(const ProbeResult& failure,
                                                      const ProbeRunner& /*runner*/) {
  const Bodies& bodies = failure.probe.bodies;
  const SourceCluster cluster(bodies);
  if (cluster.members.size() > 2) return std::nullopt;
  const ProbeTarget& target = failure.get_worst_target();
  const std::size_t target_index = target.direct_sum.body;
  for (const std::size_t source : cluster.members) {
    if (source == target_index) continue;
    const oracle::Force term =
        compute_source_term(bodies[source], bodies[target_index].position, failure.probe.law);
    const double excess_count =
        find_integer_multiple(failure.compute_residual(target), round_to_double(term.acceleration))
            .value_or(0);
    if (excess_count == -1) {
      return Diagnosis{FaultKind::lost_bodies, "lost bodies: a source is missing from a target's sum"};
    }
    if (excess_count > 0) {
      return Diagnosis{FaultKind::repeated_bodies, "a source is counted in more than one accepted cell"};
    }
  }
  return std::nullopt;
}

Diagnosis diagnose_opening_angle(const ProbeResult& failure) {
  const double theta = failure.kernel_input.theta;
  const double effective_theta = failure.find_max_accepted_angle();
  const auto matches_angle = [&](double angle) {
    return effective_theta > 0.9 * angle && effective_theta < 1.01 * angle;
  };
  const char* hint = "";
  if (matches_angle(2 * theta)) hint = " (twice theta, as when a half-width or a radius is used as the side)";
  if (matches_angle(std::sqrt(theta))) hint = " (sqrt(theta), as when squares are compared with theta)";
  return {FaultKind::opening_test,
          fmt::format("the opening test accepts cells at side / distance = {:.3g}{}, and theta is {:.3g}; a "
                      "tree with another criterion declares median_error and p99_error",
                      effective_theta, hint, theta)};
}

/// Adds distant targets, whose acceleration depends only on the total mass of the cells.
std::optional<Diagnosis> diagnose_total_mass(const ProbeResult& failure, const ProbeRunner& runner) {
  constexpr double distance_in_radii = 1024;
  const SourceCluster cluster(failure.probe.bodies);
  const double radius = cluster.radius > 0 ? cluster.radius : failure.get_worst_target().distance;
  const double distance = distance_in_radii * radius;
  Probe probe = failure.probe;
  Random random(0, "total mass");
  add_tracers(probe.bodies,
              {cluster.center_of_mass + distance * random.sample_unit_vector(), distance / 64, 128}, random);
  const std::optional<ProbeResult> result = runner.try_probe(probe);
  if (!result) return std::nullopt;
  const ProbeTarget& target = result->find_target(probe.bodies.size() - 1);
  const Vec3 reference = round_to_double(target.direct_sum.force.acceleration);
  const Vec3 residual = result->compute_residual(target);
  const double excess = dot(residual, reference) / dot(reference, reference);
  // A wrong mass changes only the magnitude. A wrong center of mass also changes the direction.
  const bool is_radial = norm(residual - excess * reference) < 0.1 * std::abs(excess) * norm(reference);
  if (!is_radial || std::abs(excess) < 1 / distance_in_radii ||
      result->is_acceleration_within(target.make_expected_value(MultipoleOrder::monopole))) {
    return std::nullopt;
  }
  const std::string measurement =
      fmt::format("for a distant target, the cells have {:.4g} times the mass of their bodies", 1 + excess);
  if (excess < 0) return Diagnosis{FaultKind::lost_bodies, "lost bodies, or lost mass: " + measurement};
  return Diagnosis{FaultKind::repeated_bodies,
                   "bodies are counted twice, or a factor is wrong: " + measurement};
}

/// At theta / 4, the error of a wrong center of mass is 4 times smaller and that of a wrong quadrupole 16
/// times. Rounding errors do not change.
Diagnosis diagnose_single_source_error(const ProbeResult& failure, const ProbeRunner& runner) {
  const double error = compute_max_relative_residual(failure);
  Probe probe = failure.probe;
  probe.theta = failure.kernel_input.theta / 4;
  const std::optional<ProbeResult> result = runner.try_probe(probe);
  const double reduction = result ? error / compute_max_relative_residual(*result) : 1;
  if (error < max_rounding_error || (error < 0x1p-9 && reduction < 2)) {
    return {FaultKind::cell_arithmetic,
            fmt::format("accepted cells are summed or applied less precisely than the contract declares: the "
                        "acceleration from a single source has a relative error of {:.2g}",
                        error)};
  }
  const Contract& contract = runner.get_contract();
  const bool is_second_order = contract.order == MultipoleOrder::quadrupole &&
                               has_geometric_theta(contract) && reduction > 9 && std::isfinite(reduction);
  return is_second_order ? make_quadrupole_diagnosis() : make_center_of_mass_diagnosis();
}

Diagnosis diagnose_far_cluster_error(const ProbeResult& failure, const ProbeRunner& runner) {
  if (runner.get_contract().order == MultipoleOrder::monopole) return make_center_of_mass_diagnosis();
  // A quadrupole term that is negated or tripled has an error of twice the term, which this bound covers.
  const auto is_quadrupole_sized = [&](ProbeTarget target) {
    target.monopole_truncation.acceleration = 4.0 * target.monopole_truncation.acceleration;
    return failure.is_acceleration_within(target.make_expected_value(MultipoleOrder::monopole));
  };
  return std::ranges::all_of(failure.targets, is_quadrupole_sized) ? make_quadrupole_diagnosis()
                                                                   : make_center_of_mass_diagnosis();
}

}  // namespace

oracle::Force compute_source_term(const Body& source, const Vec3& position, const ForceLaw& law) {
  return oracle::compute_forces({{.position = position}, source}, law)[0];
}

std::optional<double> find_integer_multiple(const Vec3& vector, const Vec3& unit) {
  const double multiple = std::round(dot(vector, unit) / dot(unit, unit));
  return norm(vector - multiple * unit) < 1e-3 * norm(unit) ? std::optional(multiple) : std::nullopt;
}

Diagnosis diagnose_probe_failure(const ProbeResult& failure, const ProbeRunner& runner) {
  for (const auto hypothesis :
       {diagnose_stale_tree, diagnose_massless_cells, diagnose_non_finite_output, diagnose_cell_softening,
        diagnose_cell_potential, diagnose_source_multiplicity}) {
    if (auto diagnosis = hypothesis(failure, runner)) return *diagnosis;
  }
  const TreeInvariant invariant = failure.get_worst_target().invariant;
  if (invariant == TreeInvariant::must_open) return diagnose_opening_angle(failure);
  if (invariant == TreeInvariant::own_cell) {
    return {FaultKind::opening_test,
            "the opening test accepts a cell that contains its target, so the target attracts itself"};
  }
  const bool has_single_source = invariant == TreeInvariant::single_source;
  const bool is_rounding_error =
      has_single_source && compute_max_relative_residual(failure) < max_rounding_error;
  if (!is_rounding_error) {
    if (auto diagnosis = diagnose_total_mass(failure, runner)) return *diagnosis;
  }
  return has_single_source ? diagnose_single_source_error(failure, runner)
                           : diagnose_far_cluster_error(failure, runner);
}

std::string format_probe_evidence(const ProbeResult& failure) {
  const std::size_t body_count = failure.probe.bodies.size();
  const SourceCluster cluster(failure.probe.bodies);
  const ProbeTarget& target = failure.get_worst_target();
  if (cluster.members.empty()) return fmt::format("N = {}; no body has mass", body_count);
  if (cluster.members.size() == 1) {
    return fmt::format("N = {}; only body {} has significant mass, so body {} must get the direct sum",
                       body_count, cluster.members[0], target.direct_sum.body);
  }
  return fmt::format(
      "N = {}; {} bodies with mass lie within {:.3g} of their center of mass, and body {} is {:.3g} from it",
      body_count, cluster.members.size(), cluster.radius, target.direct_sum.body, target.distance);
}

}  // namespace plumbline::properties::tree
