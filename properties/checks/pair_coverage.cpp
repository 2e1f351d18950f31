// The check `census`: every pair is summed exactly once.
#include "properties/inputs/pair_coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/checks/checks.hpp"
#include "properties/inputs/body_counts.hpp"

namespace plumbline::properties::checks {
namespace {

/// All launches of one size share a geometry and an oracle run. They differ by a rotation of the indices.
struct CoverageCase {
  Problem problem;
  std::vector<ExpectedValue> expected_values;
  std::size_t source_count = 0;
  bool is_certified = false;
};

std::size_t divide_rounding_up(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

std::optional<CoverageCase> make_coverage_case(CheckContext& context, const PairCoverageConfig& config) {
  std::optional<Problem> problem =
      context.adapt_problem(make_pair_coverage_problem(config, context.get_contract()));
  if (!problem) return std::nullopt;
  return CoverageCase{*problem, context.get_expected_field(*problem), config.source_count};
}

/// Reduces the source count, in a limited number of attempts, until every target is certified.
std::optional<CoverageCase> find_certified_case(CheckContext& context, PairCoverageConfig config) {
  constexpr int max_attempt_count = 3;
  const Contract& contract = context.get_contract();
  // On a GPU, additional launches cost less than an oracle run with more sources.
  const bool is_gpu = context.get_kernel().get_device_class() == DeviceClass::gpu;
  const std::size_t max_source_count =
      std::min(estimate_max_source_count(contract), is_gpu ? 2048 : config.body_count);
  std::size_t launch_count =
      contract.fixed_mass ? 1 : divide_rounding_up(config.body_count, max_source_count);
  for (int attempt = 1;; ++attempt) {
    config.source_count = divide_rounding_up(config.body_count, launch_count);
    std::optional<CoverageCase> coverage = make_coverage_case(context, config);
    if (!coverage) return std::nullopt;
    const std::size_t certified_count =
        count_certified_targets(coverage->problem, coverage->source_count, coverage->expected_values);
    coverage->is_certified = certified_count == config.body_count;
    if (certified_count == coverage->expected_values.size()) return coverage;
    if (attempt == max_attempt_count || contract.fixed_mass) return coverage;
    launch_count += divide_rounding_up(launch_count, 4);
  }
}

/// Runs the case with the sources starting at `first_index`. Returns false on a LimitError.
bool run_launch(CheckContext& context, const CoverageCase& coverage, std::size_t first_index) {
  const Problem problem = rotate_body_indices(coverage.problem, first_index);
  const std::optional<Evaluation> evaluation = context.evaluate_field(problem);
  if (!evaluation) return false;
  const auto expected_values =
      rotate_body_indices(coverage.expected_values, first_index, problem.bodies.size());
  context.record_comparison(compare_evaluation(*evaluation, expected_values), TestCase{.problem = problem});
  return true;
}

/// Moves the sources through the indices in decreasing order. Returns whether every index was covered.
bool run_all_launches(CheckContext& context, const CoverageCase& coverage, double max_pair_count) {
  const std::size_t body_count = coverage.problem.bodies.size();
  const std::size_t required_count = divide_rounding_up(body_count, coverage.source_count);
  // There are many small sizes, so each of their launches is charged at least 1e7 pairs.
  const double max_launch_count =
      std::max(2.0, std::min(max_pair_count / body_count / body_count, max_pair_count / 1e7));
  const auto launch_count = static_cast<std::size_t>(std::min<double>(required_count, max_launch_count));
  for (std::size_t k = 0; k < launch_count; ++k) {
    const std::size_t end_index = body_count - k * required_count / launch_count * coverage.source_count;
    if (!run_launch(context, coverage, end_index + body_count - coverage.source_count)) return false;
  }
  return launch_count == required_count;
}

/// The three digits of `index` in the given base.
Vec3 encode_index(std::size_t index, std::size_t base) {
  const std::size_t high_digit = index / base / base;
  return {static_cast<double>(index % base), static_cast<double>(index / base % base),
          static_cast<double>(high_digit)};
}

/// Places unit masses at positions that encode their indices, with eps = 2^20. Each term is then the integer
/// vector x_j - x_i times 2^-60 and sums are exact, so the error of a sum encodes the index of a missing or
/// repeated source. The contract does not guarantee this exactness, so the result is only a candidate.
std::optional<std::size_t> find_suspect_source(CheckContext& context, std::size_t body_count) {
  std::size_t base = 1;
  while (base * base * base < body_count) ++base;
  Problem problem{.law = {.g = 1, .eps2 = 0x1p40}};
  Vec3 position_sum;
  for (std::size_t i = 0; i < body_count; ++i) {
    problem.bodies.push_back({.position = encode_index(i, base), .mass = 1});
    position_sum += problem.bodies[i].position;
  }
  if (!context.get_domain().contains_problem(problem)) return std::nullopt;
  const std::optional<Evaluation> evaluation = context.evaluate_field(problem);
  for (std::size_t i = 0; evaluation && i < body_count; ++i) {
    const Vec3& position = problem.bodies[i].position;
    const Vec3 residual = position_sum - static_cast<double>(body_count) * position -
                          0x1p60 * evaluation->field.acceleration[i];
    if (norm(residual) < 0.5) continue;
    for (const double sign : {1, -1}) {
      const Vec3 digits = position + sign * residual;
      const double index = std::round(digits.x) + base * (std::round(digits.y) + base * std::round(digits.z));
      if (index >= 0 && index < body_count && norm(encode_index(index, base) - digits) < 0.5) {
        return static_cast<std::size_t>(index);
      }
    }
  }
  return std::nullopt;
}

/// Places the sources at both ends of the arrays, where remainder loops and narrow index types fail. On a GPU
/// or in thorough mode, it then places them at the index that find_suspect_source returns.
void run_spot_check(CheckContext& context, std::size_t body_count) {
  const bool thorough = context.get_config().thorough;
  const bool is_gpu = context.get_kernel().get_device_class() == DeviceClass::gpu;
  const std::size_t max_source_count = estimate_max_source_count(context.get_contract());
  const bool uses_all_sources =
      (thorough && !is_gpu && max_source_count >= body_count) || context.get_contract().fixed_mass;
  const std::size_t source_count =
      uses_all_sources ? body_count : std::min({max_source_count, body_count, std::size_t{256}});
  const std::optional<CoverageCase> coverage = make_coverage_case(context, {.body_count = body_count,
                                                                            .source_count = source_count,
                                                                            .is_softened = true,
                                                                            .potential_requested = true});
  if (!coverage || !run_launch(context, *coverage, body_count - source_count / 2)) return;
  if (source_count == body_count || !(thorough || is_gpu)) return;
  if (const auto source_index = find_suspect_source(context, body_count)) {
    run_launch(context, *coverage, *source_index);
  }
}

}  // namespace

void check_pair_coverage(CheckContext& context) {
  const BodyCountTable table =
      make_body_count_table(context.get_kernel().get_device_class(), context.get_config().thorough);
  std::size_t max_certified_body_count = 0;
  std::size_t uncertified_size_count = 0;

  const std::vector<std::size_t> body_counts = context.get_domain().round_body_counts(table.pair_coverage);
  for (const std::size_t count : body_counts) {
    // Softening and the potential vary between adjacent sizes, and between the multiples of any tile size.
    const auto coverage =
        find_certified_case(context, {.body_count = count,
                                      .is_softened = (count % 4 >= 2) != (count % 3 == 0),
                                      .potential_requested = (count % 2 == 1) != (count % 5 == 0)});
    if (!coverage) continue;
    if (run_all_launches(context, *coverage, table.max_pair_count) && coverage->is_certified) {
      max_certified_body_count = count;
    } else {
      ++uncertified_size_count;
    }
  }
  for (const std::size_t count : context.get_domain().round_body_counts(table.spot_check)) {
    if (count > body_counts.back()) run_spot_check(context, count);
  }
  CheckResult& result = context.get_result();
  result.measurements.push_back({"largest_certified_n", static_cast<double>(max_certified_body_count)});
  result.detail = fmt::format("the largest N with every pair certified is {}", max_certified_body_count);
  if (uncertified_size_count > 0) {
    result.detail +=
        fmt::format("; at {} sizes a single wrong pair could go undetected", uncertified_size_count);
    result.limits.push_back(
        fmt::format("one wrong pair could go undetected at {} sizes", uncertified_size_count));
  }
  if (max_certified_body_count == 0) result.verdict = Verdict::uninformative;
}

}  // namespace plumbline::properties::checks
