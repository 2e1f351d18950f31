#include "properties/validation/validator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "oracle/domain.hpp"
#include "properties/validation/comparison.hpp"
#include "properties/validation/explanations.hpp"
#include "properties/validation/printed_precision.hpp"
#include "properties/validation/reference_field.hpp"
#include "properties/validation/sampling.hpp"
#include "support/errors.hpp"

namespace plumbline::properties {
namespace {

constexpr std::size_t default_pair_count = std::size_t{1} << 30;
constexpr std::size_t min_default_target_count = 1000;

/// Rounding the bodies to f32 changes a typical acceleration by much less than this fraction.
constexpr double max_input_rounding_error = 0.01;

/// Thresholds from this value up are far above the error of a reference in double precision.
constexpr double min_threshold_for_double_reference = 1e-9;

/// Within these ranges, m / r^3 and the squares of accelerations and of their errors are normal doubles.
void require_supported_units(const ValidationInput& input) {
  constexpr oracle::MagnitudeRange length_range{1e-60, 1e60}, default_range{1e-100, 1e100};
  double length = 0, mass = 0;
  for (std::size_t i = 0; i < input.problem.bodies.size(); ++i) {
    const Body& body = input.problem.bodies[i];
    length = std::max({length, oracle::compute_max_norm(body.position), input.law.get_body_eps(i)});
    mass = std::max(mass, body.mass);
  }
  require_magnitude_in_range("the largest coordinate or eps, L", length, length_range);
  require_magnitude_in_range("the largest mass, m", mass, default_range);
  require_magnitude_in_range("G", input.law.g, default_range);
  if (length > 0)
    require_magnitude_in_range("G m / L^2", input.law.g * mass / (length * length), default_range);
}

void require_valid_arguments(const ValidationInput& input, const ValidationOptions& options) {
  const std::size_t body_count = input.problem.bodies.size();
  const Field& field = input.field;
  if (field.acceleration.size() != body_count ||
      (!field.potential.empty() && field.potential.size() != body_count)) {
    throw InputError(fmt::format(
        "the results have {} accelerations and {} potentials; expected one for each of the {} bodies",
        field.acceleration.size(), field.potential.size(), body_count));
  }
  if (options.target_count == 0) throw InputError("target count = 0; expected a value >= 1");
  const auto& [median, p99, max] = options.thresholds;
  for (const std::optional<double> threshold : {median, p99, max}) {
    if (threshold && (*threshold < 0 || !std::isfinite(*threshold))) {
      throw InputError(fmt::format("error threshold = {}; expected a finite value >= 0", *threshold));
    }
  }
  validate_contract(Contract{.rsqrt_ulps = input.rsqrt_ulps});
  require_supported_units(input);
}

/// The number of significant digits of the results, if rounding to it explains every error beyond the bounds.
std::optional<int> find_insufficient_digit_count(const Field& field, const ReferenceField& reference,
                                                 std::vector<ExpectedValue> expected_values) {
  const PrintedPrecision printed = infer_printed_precision(field, reference.targets);
  for (ExpectedValue& expected : expected_values) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      expected.bound.acceleration[axis] += printed.compute_max_error(field.acceleration[expected.body][axis]);
    }
    if (!field.potential.empty())
      expected.bound.potential += printed.compute_max_error(field.potential[expected.body]);
  }
  if (!compare_all_outputs(field, expected_values).is_within_bounds()) return std::nullopt;
  return printed.significant_digit_count;
}

void apply_bounds(const ValidationInput& input, const ReferenceField& reference, ValidationReport& report) {
  const std::vector<ExpectedValue> expected_values = compute_direct_sum_bounds(input, reference);
  const Comparison comparison = compare_all_outputs(input.field, expected_values);
  report.worst_mismatch = comparison.worst_mismatch;
  const std::string bound_name = fmt::format("the bound of a direct sum in {}", input.precision);
  if (comparison.is_within_bounds() && is_bound_informative(expected_values)) {
    report.reason = fmt::format("the worst error is {:.2g} of {}", comparison.error_ratio, bound_name);
  } else if (comparison.is_within_bounds()) {
    report.verdict = Verdict::uninformative;
    report.reason = fmt::format(
        "at this N {} is {:.2g} times the median acceleration; set an error threshold such as --max-p99",
        bound_name, compute_relative_bound_width(expected_values));
  } else if (const auto digit_count =
                 find_insufficient_digit_count(input.field, reference, expected_values)) {
    report.verdict = Verdict::uninformative;
    report.reason = fmt::format(
        "the results are correct to their {} printed digits, but {} is smaller; write {} significant digits",
        *digit_count, bound_name, input.precision == Precision::f32 ? 9 : 17);
  } else {
    report.verdict = Verdict::fail;
    report.reason = fmt::format("the worst error is {:.3g} times {}", comparison.error_ratio, bound_name);
  }
}

void apply_thresholds(const ErrorThresholds& thresholds, ValidationReport& report) {
  const ErrorQuantiles& errors = report.errors;
  for (const auto& [name, threshold, value] : {std::tuple("median", thresholds.median, errors.median),
                                               std::tuple("99th percentile", thresholds.p99, errors.p99),
                                               std::tuple("maximum", thresholds.max, errors.max)}) {
    if (!threshold) continue;
    if (value > *threshold) report.verdict = Verdict::fail;
    report.reason += fmt::format("{}the {} {:.2e} is {} {:g}", report.reason.empty() ? "" : "; ", name, value,
                                 value > *threshold ? "above" : "within", *threshold);
  }
}

void check_finite_results(const Field& field, const ReferenceField& reference, ValidationReport& report) {
  for (const std::size_t index : reference.targets) {
    const Vec3& a = field.acceleration[index];
    for (const double value : {a.x, a.y, a.z, field.potential.empty() ? 0 : field.potential[index]}) {
      if (std::isfinite(value)) continue;
      report.verdict = Verdict::fail;
      report.reason =
          fmt::format("the result for body {} contains {}", index, std::isnan(value) ? "NaN" : "an infinity");
      return;
    }
  }
}

ErrorQuantiles compute_potential_errors(const Field& field, const ReferenceField& reference) {
  std::vector<double> errors;
  for (std::size_t k = 0; k < reference.targets.size(); ++k) {
    const oracle::DoubleDouble& expected = reference.sums[k].force.potential;
    errors.push_back(compute_error_ratio(compute_error(field.potential[reference.targets[k]], expected),
                                         std::abs(expected.hi)));
  }
  return compute_error_quantiles(std::move(errors));
}

bool needs_double_double_reference(Precision precision, const ErrorThresholds& thresholds) {
  const auto is_strict = [](std::optional<double> threshold) {
    return threshold && *threshold < min_threshold_for_double_reference;
  };
  return precision == Precision::f64 && (!thresholds.is_any_set() || is_strict(thresholds.median) ||
                                         is_strict(thresholds.p99) || is_strict(thresholds.max));
}

struct ValidationAttempt {
  ValidationInput input;
  ReferenceField reference;
  ValidationReport report;
};

ValidationAttempt validate_with_input_precision(ValidationInput input, Precision input_precision,
                                                const std::vector<std::size_t>& targets,
                                                const ErrorThresholds& thresholds) {
  input.law.input_precision = input_precision;
  ReferenceField reference = compute_reference_field(input, targets);
  if (needs_double_double_reference(input.precision, thresholds)) refine_reference_field(input, reference);
  const std::vector<double> errors = compute_relative_errors(input.field, reference);
  ValidationReport report{.target_count = targets.size(),
                          .input_precision = input_precision,
                          .is_reference_double_double = reference.is_double_double,
                          .errors = compute_error_quantiles(errors),
                          .worst_body_index = targets[std::ranges::max_element(errors) - errors.begin()]};
  if (!input.field.potential.empty())
    report.potential_errors = compute_potential_errors(input.field, reference);
  if (thresholds.is_any_set()) {
    apply_thresholds(thresholds, report);
  } else {
    apply_bounds(input, reference, report);
  }
  check_finite_results(input.field, reference, report);
  return {input, std::move(reference), std::move(report)};
}

/// A correct f32 program may round the positions first, or subtract them in f64 and round the difference.
ValidationAttempt validate_with_either_input_precision(const ValidationInput& input,
                                                       const std::vector<std::size_t>& targets,
                                                       const ErrorThresholds& thresholds) {
  const bool is_representable = std::ranges::all_of(input.problem.bodies, [&](const Body& body) {
    return round_to_precision(body.position, input.precision) == body.position &&
           round_to_precision(body.mass, input.precision) == body.mass;
  });
  const auto validate_unrounded = [&] {
    return validate_with_input_precision(input, Precision::f64, targets, thresholds);
  };
  if (is_representable) return validate_unrounded();
  std::optional<ValidationAttempt> rounded;
  try {
    rounded.emplace(validate_with_input_precision(input, input.precision, targets, thresholds));
  } catch (const InputError&) {
    return validate_unrounded();  // Rounding made two bodies coincide or a number overflow.
  }
  if (rounded->report.verdict != Verdict::fail || rounded->report.errors.median > max_input_rounding_error) {
    return std::move(*rounded);
  }
  ValidationAttempt unrounded = validate_unrounded();
  return unrounded.report.verdict != Verdict::fail ? std::move(unrounded) : std::move(*rounded);
}

}  // namespace

ValidationReport validate_field(const ValidationInput& input, const ValidationOptions& options) {
  require_valid_arguments(input, options);
  const std::size_t target_count = options.target_count.value_or(
      std::max(min_default_target_count, default_pair_count / input.problem.bodies.size()));
  ValidationAttempt attempt = validate_with_either_input_precision(
      input, sample_result_targets(input.field, target_count, options.seed), options.thresholds);
  ValidationReport& report = attempt.report;
  const bool has_large_error_within_bounds =
      report.verdict == Verdict::uninformative && report.errors.median > max_informative_bound_width;
  if (report.verdict == Verdict::fail || has_large_error_within_bounds) {
    report.explanations = explain_by_other_laws(attempt.input, attempt.reference);
    if (report.explanations.empty() && !options.thresholds.is_any_set()) {
      report.explanations = explain_by_error_magnitude(input.precision, report.errors);
    }
  }
  return std::move(report);
}

}  // namespace plumbline::properties
