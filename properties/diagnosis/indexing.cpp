// Kernels that compute each term correctly, but sum the wrong set of pairs.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/diagnosis/hypotheses.hpp"
#include "properties/diagnosis/pair_pattern.hpp"
#include "properties/diagnosis/size_search.hpp"

namespace plumbline::properties::diagnostics {
namespace {

/// Runs the kernel with all masses zero. A nonzero output indicates padding with mass or an out-of-bounds
/// read.
std::optional<Explanation> diagnose_spurious_source(DiagnosisContext& context) {
  if (!context.get_domain().allows_massless()) return std::nullopt;
  const auto experiment =
      context.run_experiment(make_problem_with_sources(context, context.get_failing_body_count(), {}));
  if (!has_output(experiment) || !experiment->has_failed()) return std::nullopt;
  if (!std::isfinite(experiment->result.comparison.worst_mismatch->actual)) return std::nullopt;
  const std::optional<std::size_t> tile_size = find_tile_size(context);
  const std::string condition = tile_size ? fmt::format(" when N is not a multiple of {}", *tile_size) : "";
  return make_explanation(FaultKind::padding,
                          fmt::format("a source that is not in the input attracts the bodies{}: padding with "
                                      "mass, or an out-of-bounds read",
                                      condition),
                          make_tile_patch(tile_size), experiment->problem);
}

std::size_t count_pairs_with_multiplicity(const PairMap& map, int multiplicity) {
  std::size_t pair_count = 0;
  for (const PairBlock& block : map.blocks) {
    if (block.multiplicity == multiplicity) pair_count += count_block_pairs(block);
  }
  return pair_count;
}

std::size_t count_ordered_pairs(const PairMap& map) { return map.body_count * (map.body_count - 1); }

/// If most pairs have a non-integer multiplicity, the term is wrong, not the indexing.
bool is_indexing_fault(const PairMap& map) {
  if (map.body_count <= 1 || map.blocks.empty()) return false;
  return map.blocks.front().first_source > 0 ||
         count_pairs_with_multiplicity(map, non_integer_multiplicity) < count_ordered_pairs(map) * 3 / 4;
}

/// A pair map is measured with massless targets. If every pair is missing there, but a target with mass is
/// accelerated, the term depends on the target's mass.
bool depends_on_target_mass(DiagnosisContext& context, const PairMap& map) {
  if (context.get_failing_output() == FieldOutput::potential) return false;
  if (count_pairs_with_multiplicity(map, 0) < count_ordered_pairs(map)) return false;
  const auto experiment = context.run_experiment(context.make_representative_problem(map.body_count));
  return has_output(experiment) && norm(experiment->get_field().acceleration[0]) > 0;
}

/// The example has mass only at the source of the map's first wrong pair. It ends at that pair if the fault
/// still occurs then.
void add_pair_example(Explanation& explanation, DiagnosisContext& context, const PairMap& map) {
  const PairBlock& block = map.blocks.front();
  const auto [target, source] = get_first_pair(block);
  const SourceRange sources{source, source + 1};
  const std::size_t min_body_count = context.get_domain().round_body_count(std::max(target, source) + 1);
  const bool fails_when_truncated =
      min_body_count < map.body_count &&
      context.is_failing(make_problem_with_sources(context, min_body_count, sources));
  const std::size_t body_count = fails_when_truncated ? min_body_count : map.body_count;
  explanation.example = make_problem_with_sources(context, body_count, sources);
  explanation.example_body = target;
  explanation.diagnosis.details = fmt::format("N = {}; {}", body_count, format_first_pair(block));
}

}  // namespace

std::optional<Explanation> diagnose_wrong_pairs(DiagnosisContext& context) {
  if (context.get_contract().fixed_mass) return std::nullopt;
  if (auto explanation = diagnose_spurious_source(context)) return explanation;
  const std::size_t body_count = context.get_failing_body_count();
  const PairMap failing_map = measure_pair_map(context, body_count);
  if (failing_map.blocks.empty() && body_count > 1) return std::nullopt;

  const std::optional<std::size_t> tile_size = find_tile_size(context);
  const std::size_t pattern_body_count = choose_pattern_body_count(context, tile_size);
  const PairMap larger_map =
      pattern_body_count > body_count ? measure_pair_map(context, pattern_body_count) : PairMap{};
  const PairMap& map = larger_map.blocks.empty() ? failing_map : larger_map;
  if (!is_indexing_fault(map) || depends_on_target_mass(context, map)) return std::nullopt;

  Explanation explanation{classify_pair_map(map, tile_size), make_tile_patch(tile_size)};
  if (context.get_failing_output() == FieldOutput::potential) {
    explanation.diagnosis.message.insert(0, "in the potential, ");
  }
  add_pair_example(explanation, context, body_count > 1 ? failing_map : map);
  return explanation;
}

}  // namespace plumbline::properties::diagnostics
