#include "workflows/benchmark/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/initial_conditions.hpp"
#include "properties/validation/sampling.hpp"
#include "reports/text_report.hpp"
#include "support/errors.hpp"

namespace plumbline::workflows {
namespace {

/// With this many targets, ten lie above the 99th percentile.
constexpr std::size_t sampled_target_count = 1024;

Bodies make_bodies(const WorkloadConfig& config, std::size_t body_count) {
  Random random(config.seed, "bench");
  if (config.distribution == Distribution::plummer) return plummer_sphere(body_count, random);
  return config.distribution == Distribution::cube ? make_uniform_cube(body_count, random)
                                                   : make_clumps(body_count, random);
}

Problem make_problem(const WorkloadConfig& config, const properties::Domain& domain) {
  std::optional<Problem> problem =
      domain.adapt_problem({.bodies = make_bodies(config, domain.round_body_count(config.body_count)),
                            .law = {.eps2 = config.eps * config.eps},
                            .theta = domain.get_contract().theta,
                            .potential_requested = config.potential_requested});
  if (!problem) {
    throw InputError(fmt::format("a {} system with N = {} and eps = {} is outside the contract's domain",
                                 config.distribution, config.body_count, config.eps));
  }
  return std::move(*problem);
}

/// A tree has no per-body bound. Its output is rejected only if it is not finite or no better than zero.
void validate_approximation(const ErrorQuantiles& error, std::size_t body_count) {
  if (std::isfinite(error.max) && error.median < 1) return;
  throw WrongResultError(
      fmt::format("wrong result at N = {}: |da| / |a| has median {:.3g} and maximum {:.3g}", body_count,
                  error.median, error.max));
}

}  // namespace

std::size_t get_default_body_count(const KernelInfo& info) {
  if (info.device_class == DeviceClass::simulated) return 1024;
  const bool is_tree = info.contract.method == Method::tree;
  if (info.device_class == DeviceClass::gpu) return is_tree ? 1'000'000 : 131'072;
  return is_tree ? 16'384 : 4096;
}

Workload::Workload(Kernel& kernel, const WorkloadConfig& config)
    : kernel_(kernel),
      problem_(make_problem(config, kernel_.get_domain())),
      expected_values_(properties::compute_expected_values(
          problem_, kernel_.get_contract(),
          properties::sample_targets(get_body_count(), sampled_target_count))) {}

bool Workload::has_adjustable_theta() const {
  return kernel_.get_contract().method == Method::tree && !kernel_.get_contract().fixed_theta;
}

void Workload::set_theta(double theta) {
  problem_.theta = round_to_precision(theta, get_working_precision(kernel_.get_contract()));
}

Timing Workload::run_evaluation() {
  const properties::Evaluation evaluation = kernel_.evaluate_field(problem_);
  error_ = compute_error_quantiles(properties::compute_relative_errors(evaluation.field, expected_values_));
  if (problem_.theta > 0) {
    validate_approximation(error_, get_body_count());
  } else if (const auto comparison = properties::compare_evaluation(evaluation, expected_values_);
             !comparison.is_within_bounds()) {
    throw WrongResultError(fmt::format("wrong result at N = {}: {}", get_body_count(),
                                       reports::format_mismatch(*comparison.worst_mismatch)));
  }
  return evaluation.field.timing;
}

bool tune_theta(Workload& workload, const ErrorQuantiles& target) {
  const auto is_accurate_at = [&](double theta) {
    workload.set_theta(theta);
    try {
      workload.run_evaluation();
    } catch (const WrongResultError&) {
      return false;
    }
    return workload.get_error().median <= target.median && workload.get_error().p99 <= target.p99;
  };
  // Brackets the threshold by halving or doubling the contract's theta, then bisects. A geometric opening
  // angle above 1 can accept a cell that contains the target; a tree's own parameter has no such limit.
  constexpr int max_doubling_count = 10;
  constexpr int bisection_count = 5;
  const Contract& contract = workload.get_kernel_info().contract;
  const double max_theta =
      contract.median_error ? std::ldexp(contract.theta, max_doubling_count) : std::max(1.0, contract.theta);
  double lower = contract.theta;
  for (int halving_count = 0; !is_accurate_at(lower); ++halving_count) {
    if (halving_count == max_doubling_count) {
      workload.set_theta(contract.theta);
      return false;
    }
    lower /= 2;
  }
  while (2 * lower <= max_theta && is_accurate_at(2 * lower)) lower *= 2;
  double upper = std::min(2 * lower, max_theta);
  for (int iteration = 0; iteration < bisection_count; ++iteration) {
    const double middle = std::sqrt(lower * upper);
    (is_accurate_at(middle) ? lower : upper) = middle;
  }
  return is_accurate_at(lower);
}

}  // namespace plumbline::workflows
