#include "properties/diagnosis/pair_map.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "properties/inputs/pair_coverage.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// For each target, the number of times that the kernel summed `sources`.
std::vector<int> measure_multiplicities(const DiagnosisContext& context, const Experiment& experiment,
                                        const SourceRange& sources) {
  // Other hypotheses cover a loss of precision, so errors below this fraction of one term are ignored.
  constexpr double ignored_term_fraction = 0.03;
  const std::size_t body_count = experiment.problem.bodies.size();
  const FieldOutput output = context.get_failing_output();
  const int max_multiplicity = sources.size() == 1 ? 1 << 16 : 2;
  std::vector<int> multiplicities(body_count, 1);
  for (const ExpectedValue& expected : context.load_expected_values(experiment.problem)) {
    const Vec3 reference = get_reference_output(expected, output);
    const Vec3 actual = get_actual_output(experiment.get_field(), expected.body, output);
    const double bound = compute_output_bound(experiment.result.evaluation, expected, output);
    const double multiple = std::round(dot(actual, reference) / dot(reference, reference));
    const double tolerance =
        std::max(1.0, multiple) * std::max(bound, ignored_term_fraction * norm(reference) / sources.size());
    if (norm(actual - reference) <= tolerance) continue;
    const bool is_integer =
        multiple >= 0 && multiple <= max_multiplicity && norm(actual - multiple * reference) <= tolerance;
    multiplicities[expected.body] = is_integer ? static_cast<int>(multiple) : non_integer_multiplicity;
  }
  // A single source has no term with itself. It takes its neighbors' multiplicity, to keep their block
  // intact.
  if (sources.size() == 1) {
    const int previous = multiplicities[(sources.first + body_count - 1) % body_count];
    const int next = multiplicities[sources.end % body_count];
    multiplicities[sources.first] = body_count > 1 && previous == next ? previous : 1;
  }
  return multiplicities;
}

/// Adjacent columns of the pair matrix that are equal.
struct ColumnGroup {
  SourceRange sources;
  std::vector<int> multiplicities;  ///< By target.
};

void add_column_group(std::vector<ColumnGroup>& groups, ColumnGroup group) {
  if (!groups.empty() && groups.back().sources.first == group.sources.end &&
      groups.back().multiplicities == group.multiplicities) {
    groups.back().sources.first = group.sources.first;
  } else {
    groups.push_back(std::move(group));
  }
}

/// Appends the wrong columns in descending order, because faults are most likely in the last sources and the
/// budget may run out. Returns false if an experiment gave no output.
bool collect_wrong_columns(DiagnosisContext& context, std::size_t body_count, const SourceRange& sources,
                           std::vector<ColumnGroup>& groups) {
  if (sources.size() <= estimate_max_source_count(context.get_contract())) {
    const auto experiment = context.run_experiment(make_problem_with_sources(context, body_count, sources));
    if (!has_output(experiment)) return false;
    if (!experiment->has_failed()) return true;
    std::vector<int> multiplicities = measure_multiplicities(context, *experiment, sources);
    // With two sources, each sums only the other, so its multiplicity does not apply to both columns.
    const bool is_resolved = sources.size() > 2 &&
                             !std::ranges::contains(multiplicities, non_integer_multiplicity) &&
                             std::ranges::count(multiplicities, 1) < std::ssize(multiplicities);
    if (sources.size() == 1 || is_resolved) {
      add_column_group(groups, {sources, std::move(multiplicities)});
      return true;
    }
  }
  const std::size_t midpoint = sources.first + sources.size() / 2;
  return collect_wrong_columns(context, body_count, {midpoint, sources.end}, groups) &&
         collect_wrong_columns(context, body_count, {sources.first, midpoint}, groups);
}

}  // namespace

Problem make_problem_with_sources(DiagnosisContext& context, std::size_t body_count,
                                  const SourceRange& sources) {
  const Problem representative = context.make_representative_problem(1);
  const PairCoverageConfig config{body_count, sources.size(), representative.law.eps2 > 0,
                                  representative.potential_requested};
  return rotate_body_indices(make_pair_coverage_problem(config, context.get_contract()), sources.first);
}

PairMap measure_pair_map(DiagnosisContext& context, std::size_t body_count) {
  std::vector<ColumnGroup> groups;
  PairMap map{.body_count = body_count,
              .is_complete = collect_wrong_columns(context, body_count, {0, body_count}, groups)};
  for (const auto& [sources, multiplicities] : std::views::reverse(groups)) {
    for (std::size_t first = 0, end = 1; first < body_count; first = end++) {
      while (end < body_count && multiplicities[end] == multiplicities[first]) ++end;
      if (multiplicities[first] == 1) continue;
      map.blocks.push_back({first, end, sources.first, sources.end, multiplicities[first]});
    }
  }
  return map;
}

}  // namespace plumbline::properties::diagnostics
