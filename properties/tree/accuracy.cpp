// The error |da| / |a| on standard distributions at the contract's theta. It is reported for every tree, but
// bounded only by declared quantiles, because correct trees with the same geometric theta differ tenfold.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "properties/execution/user_inputs.hpp"
#include "properties/results/error_quantiles.hpp"
#include "properties/tree/check_sizes.hpp"
#include "properties/tree/checks.hpp"
#include "properties/tree/confidence.hpp"
#include "properties/tree/probe_bounds.hpp"
#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

/// Neighboring bodies use the same cells, so their errors are correlated. A sparse sample of several systems
/// is nearly independent, as the confidence limits assume.
constexpr std::size_t targets_per_system = 256;

/// On an arbitrary system a correct tree can err by tens of percent, so the user's data is held only to this
/// median of |da| / |a|. The value is chosen, not derived; a field of zeros has 1.
constexpr double max_user_median_error = 0.5;

struct ErrorSample {
  std::string_view name;
  std::vector<double> errors;
  double max_net_force = 0;  ///< Of |sum m a| / sum m |a|.
  Problem last_problem;
};

double compute_relative_net_force(const Bodies& bodies, const std::vector<Vec3>& accelerations) {
  Vec3 net_force;
  double magnitude_sum = 0;
  for (std::size_t i = 0; i < accelerations.size(); ++i) {
    net_force += bodies[i].mass * accelerations[i];
    magnitude_sum += bodies[i].mass * norm(accelerations[i]);
  }
  return magnitude_sum > 0 ? norm(net_force) / magnitude_sum : 0;
}

/// The errors are sampled among the first `body_count` bodies, which excludes padding.
void add_field_errors(CheckContext& context, ErrorSample& sample, const Problem& problem, const Field& field,
                      std::size_t body_count) {
  context.record_comparison(
      compare_with_finite_range(field), problem,
      Diagnosis{FaultKind::not_finite, "the tree gives NaN or infinity for an ordinary system"});
  const std::vector<Vec3>& actual = field.acceleration;
  const std::vector<std::size_t> targets = sample_targets(body_count, targets_per_system);
  const std::vector<oracle::Force> references = oracle::compute_forces(problem.bodies, problem.law, targets);
  for (std::size_t k = 0; k < targets.size(); ++k) {
    if (norm(round_to_double(references[k].acceleration)) == 0) continue;
    sample.errors.push_back(compute_relative_error(actual[targets[k]], references[k]));
  }
  sample.max_net_force = std::max(sample.max_net_force, compute_relative_net_force(problem.bodies, actual));
  sample.last_problem = problem;
}

void add_system_errors(CheckContext& context, ErrorSample& sample, const Problem& requested_problem) {
  const std::optional<Problem> problem = context.adapt_problem(requested_problem);
  const std::optional<Evaluation> evaluation = problem ? context.evaluate_field(*problem) : std::nullopt;
  if (evaluation)
    add_field_errors(context, sample, *problem, evaluation->field, requested_problem.bodies.size());
}

/// The errors are in decreasing order.
ErrorSample sample_distribution_errors(CheckContext& context, std::size_t distribution_index) {
  const Distribution& distribution = list_distributions()[distribution_index];
  const std::size_t system_count = context.get_config().thorough ? 8 : 4;
  ErrorSample sample{distribution.name};
  context.set_case_name(sample.name);
  for (std::size_t system = 0; system < system_count; ++system) {
    Random random = context.make_random(distribution_index * system_count + system);
    const std::size_t body_count =
        system == 0 ? get_large_body_count(context) : context.get_domain().round_body_count(2048);
    const double eps = system % 2 == 0 ? 0x1p-10 : 0;
    add_system_errors(context, sample,
                      {.bodies = distribution.make_bodies(body_count, random),
                       .law = {.g = 1, .eps2 = eps * eps},
                       .theta = context.get_contract().theta});
  }
  std::ranges::sort(sample.errors, std::greater{});
  return sample;
}

ErrorSample check_user_input(CheckContext& context, const UserInput& input, std::string_view case_name) {
  ErrorSample sample{case_name};
  context.set_case_name(case_name);
  const std::optional<UserEvaluation> run = evaluate_user_input(context, input, context.get_contract().theta);
  if (!run) return sample;
  const std::size_t body_count = input.problem.bodies.size();
  add_field_errors(context, sample, run->problem, run->evaluation.field, body_count);
  Comparison comparison;
  comparison.add("the median error", {}, 0, compute_error_quantiles(sample.errors).median,
                 max_user_median_error);
  context.record_comparison(comparison, run->problem,
                            Diagnosis{FaultKind::special_input,
                                      fmt::format("most accelerations of {} are wrong by more than {:.0f}%",
                                                  input.name, 100 * max_user_median_error)});
  context.get_result().limits.push_back(
      fmt::format("at theta > 0, {} was {}held only to a median error of {}", input.name,
                  body_count > targets_per_system ? "sampled and " : "", max_user_median_error));
  return sample;
}

/// Requires errors in decreasing order.
void check_declared_quantiles(CheckContext& context, const ErrorSample& sample) {
  const double declared_median = *context.get_contract().median_error;
  const double declared_p99 = *context.get_contract().p99_error;
  const auto compute_lower_limit = [&](double exceedance_probability) {
    const std::size_t rank = compute_max_exceedance_count(sample.errors.size(), exceedance_probability);
    return rank < sample.errors.size() ? sample.errors[rank] : 0;
  };
  Comparison comparison;
  comparison.add("the lower confidence limit of the median error", {}, 0, compute_lower_limit(0.5),
                 declared_median);
  comparison.add("the lower confidence limit of the 99th-percentile error", {}, 0, compute_lower_limit(0.01),
                 declared_p99);
  const ErrorQuantiles measured = compute_error_quantiles(sample.errors);
  context.record_comparison(
      comparison, sample.last_problem,
      Diagnosis{FaultKind::opening_test,
                "the opening test is looser than declared: the cells are right, but the errors exceed "
                "median_error or p99_error by more than sampling explains",
                fmt::format("{}: median {:.2e} against {:.2e}, 99th percentile {:.2e} against {:.2e}",
                            sample.name, measured.median, declared_median, measured.p99, declared_p99)});
}

void report_error_sample(CheckResult& result, const ErrorSample& sample) {
  if (sample.errors.empty()) return;
  const ErrorQuantiles measured = compute_error_quantiles(sample.errors);
  const std::string prefix = fmt::format("{}_", sample.name);
  // The maximum and the net force vary too much for a baseline to compare them.
  result.measurements.push_back({prefix + "median_error", measured.median, true});
  result.measurements.push_back({prefix + "p99_error", measured.p99, true});
  result.measurements.push_back({prefix + "max_error", measured.max, false});
  result.measurements.push_back({prefix + "net_force", sample.max_net_force, false});
  result.detail +=
      fmt::format("{} {} {:.1e}, {:.1e}, {:.1e}, {:.1e}",
                  result.detail.empty() ? "median, p99 and maximum error, and net force:" : ";", sample.name,
                  measured.median, measured.p99, measured.max, sample.max_net_force);
}

}  // namespace

void check_accuracy(CheckContext& context) {
  const bool declares_quantiles = !has_geometric_theta(context.get_contract());
  CheckResult& result = context.get_result();
  result.is_statistical = declares_quantiles;
  if (!declares_quantiles) result.limits.emplace_back("no error quantiles declared");
  for (std::size_t index = 0; index < list_distributions().size(); ++index) {
    const ErrorSample sample = sample_distribution_errors(context, index);
    report_error_sample(result, sample);
    if (declares_quantiles && !sample.errors.empty()) check_declared_quantiles(context, sample);
  }
  if (context.get_config().snapshot) {
    report_error_sample(result,
                        check_user_input(context, make_snapshot_input(context.get_config()), "snapshot"));
  }
  for (const golden::Scenario& scenario : context.get_reference_cache().get_user_scenarios()) {
    check_user_input(context, make_golden_input(scenario), scenario.name);
  }
}

}  // namespace plumbline::properties::tree
