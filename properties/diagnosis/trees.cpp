// Faults of a tree code that the checks of a direct sum detect. These hypotheses never apply to a direct sum.
#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "properties/bounds/spacing.hpp"
#include "properties/diagnosis/hypotheses.hpp"
#include "properties/tree/probe_diagnosis.hpp"

namespace plumbline::properties::diagnostics {
namespace {

using Sources = std::span<const std::size_t>;

/// Any change of the input can trigger a precision fault, so smaller error ratios are ignored.
constexpr double min_error_ratio = 16;

/// Sets the mass of all bodies except `sources` to zero.
Problem isolate_sources(const Problem& problem, Sources sources) {
  Problem isolated = problem;
  for (Body& body : isolated.bodies) body.mass = 0;
  for (const std::size_t source : sources) isolated.bodies[source].mass = problem.bodies[source].mass;
  return isolated;
}

/// Halves the set of sources while one half still fails, and sets `failure` to the last failing experiment.
/// A tree's cells do not depend on the masses, so the fault persists for the affected sources.
Sources bisect_sources(DiagnosisContext& context, Sources sources, Experiment& failure) {
  if (sources.size() == 1) return sources;
  for (const Sources half : {sources.first(sources.size() / 2), sources.subspan(sources.size() / 2)}) {
    auto experiment = context.run_experiment(isolate_sources(context.get_failing_problem(), half));
    if (!has_output(experiment) || experiment->result.comparison.error_ratio < min_error_ratio) continue;
    failure = std::move(*experiment);
    return bisect_sources(context, half, failure);
  }
  return sources;
}

/// A source that coincides with the target contributes only to the potential.
bool is_source_missing(const Experiment& experiment, std::size_t target, const Body& source) {
  const Field& field = experiment.get_field();
  const Vec3& position = experiment.problem.bodies[target].position;
  const oracle::Force term = tree::compute_source_term(source, position, experiment.problem.law);
  if (position != source.position) {
    return tree::find_integer_multiple(field.acceleration[target], round_to_double(term.acceleration)) == 0;
  }
  return !field.potential.empty() &&
         tree::find_integer_multiple({field.potential[target]}, {term.potential.hi}) == 0;
}

/// `source` is the only body with mass in `failure`.
std::optional<Explanation> diagnose_lost_source(const Experiment& failure, std::size_t source) {
  const Bodies& bodies = failure.problem.bodies;
  const auto is_affected = [&](std::size_t target) {
    return target != source && is_source_missing(failure, target, bodies[source]);
  };
  if (std::ranges::none_of(std::views::iota(0UZ, bodies.size()), is_affected)) return std::nullopt;
  ContractPatch patch;
  if (has_coincident_bodies(bodies)) patch = [](Contract& contract) { contract.needs_distinct = true; };
  return make_explanation(
      FaultKind::lost_bodies,
      "lost bodies: even with every cell opened, a source is missing from a target's sum, "
      "as when a leaf, the depth limit, a cell pool or a stack overflows",
      patch, failure.problem);
}

}  // namespace

std::optional<Explanation> diagnose_inexact_tree(DiagnosisContext& context) {
  const Contract& contract = context.get_contract();
  const Problem& problem = context.get_failing_problem();
  if (contract.method != Method::tree || contract.fixed_mass || problem.theta != 0) return std::nullopt;
  Experiment failure{problem, context.get_failing_result()};
  const std::vector<std::size_t> all_sources = tree::SourceCluster(problem.bodies).members;
  if (all_sources.empty() || !std::isfinite(failure.result.comparison.error_ratio)) return std::nullopt;
  const Sources sources = bisect_sources(context, all_sources, failure);
  if (sources.size() == 1) return diagnose_lost_source(failure, sources[0]);
  if (failure.result.comparison.error_ratio < min_error_ratio ||
      !context.is_passing(isolate_sources(problem, sources.first(sources.size() / 2)))) {
    return std::nullopt;
  }
  return make_explanation(FaultKind::opening_test,
                          "the opening test accepts cells at theta = 0: sources that are right separately "
                          "are merged when combined",
                          [](Contract& patched) { patched.fixed_theta = true; });
}

std::optional<Explanation> diagnose_stale_cells(DiagnosisContext& context) {
  Problem problem = context.get_failing_problem();
  if (problem.theta == 0 || context.get_contract().fixed_theta) return std::nullopt;
  problem.theta = 0;
  if (!context.is_passing(problem)) return std::nullopt;
  return make_explanation(
      FaultKind::stale_tree,
      "the step is right only at theta = 0: it keeps cells or moments from before the bodies moved");
}

}  // namespace plumbline::properties::diagnostics
