// Cutoffs, clamps and small added constants: a single term is correct on one side of a threshold only.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <vector>

#include "properties/diagnosis/hypotheses.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::diagnostics {
namespace {

enum class SweptQuantity { distance, mass, softening_length, gravitational_constant };

const char* get_quantity_name(SweptQuantity quantity) {
  return std::array{"distance", "mass", "softening length", "value of G"}[std::to_underlying(quantity)];
}

/// A quantity to vary in a problem with one source, body 0, and one target, body 1.
struct SweepParameter {
  SweptQuantity quantity;
  int min_exponent;  ///< Base 2.
  int max_exponent;
  void (*set_value)(Problem&, double);
};

/// The unit vector from the source to the target.
constexpr Vec3 target_direction{0.48, -0.6, 0.64};

void set_distance(Problem& problem, double distance) {
  problem.bodies[1].position = distance * target_direction;
}

void set_unsoftened_distance(Problem& problem, double distance) {
  set_distance(problem, distance);
  problem.law.eps2 = 0;
}

void set_distance_and_scale_softening(Problem& problem, double distance) {
  set_distance(problem, distance);
  problem.law.eps2 = 0.9 * distance * distance;
}

void set_mass(Problem& problem, double mass) { problem = scale_problem(problem, 1, mass); }

void set_softening_length(Problem& problem, double eps) { problem.law.eps2 = eps * eps; }

void set_softening_length_and_distance(Problem& problem, double eps) {
  set_distance(problem, eps);
  set_softening_length(problem, eps);
}

void set_gravitational_constant(Problem& problem, double g) { problem.law.g = g; }

std::vector<SweepParameter> list_sweep_parameters(Precision precision) {
  const ExponentRange range = get_exponent_range(precision);
  return {
      {SweptQuantity::distance, -range.distance - 2, range.distance + 1, set_unsoftened_distance},
      {SweptQuantity::distance, -range.distance - 1, range.distance, set_distance_and_scale_softening},
      {SweptQuantity::distance, -range.distance, range.distance, set_distance},
      {SweptQuantity::mass, 2 * range.min_mass_exponent + 4, 2 * range.max_mass_exponent + 8, set_mass},
      {SweptQuantity::softening_length, -range.distance, range.distance, set_softening_length_and_distance},
      {SweptQuantity::softening_length, -range.distance, range.distance, set_softening_length},
      {SweptQuantity::gravitational_constant, -40, 40, set_gravitational_constant},
  };
}

enum class SweepDirection { ascending, descending };

/// Two values of the parameter that enclose the threshold.
struct Bracket {
  double failing_value = 0;
  double passing_value = 0;
};

class ThresholdSearch {
 public:
  ThresholdSearch(DiagnosisContext& context, const SweepParameter& parameter, SweepDirection direction)
      : context_(context), parameter_(parameter), is_ascending_(direction == SweepDirection::ascending) {}

  /// Sweeps the parameter by factors of 2. Returns an explanation if the kernel has a large error at the
  /// start of the sweep and passes later.
  std::optional<Explanation> run_sweep() {
    constexpr double min_relative_error = 1e-5;  // More than a float in a double kernel causes.
    std::optional<Experiment> extreme;
    double failing_value = 0;
    for (int step = 0; step <= parameter_.max_exponent - parameter_.min_exponent; ++step) {
      const double value =
          std::ldexp(1.1, is_ascending_ ? parameter_.min_exponent + step : parameter_.max_exponent - step);
      const std::optional<Experiment> experiment = run_with_value(value);
      if (!experiment) continue;
      if (experiment->result.fault) return std::nullopt;
      if (!experiment->has_failed()) {
        if (!extreme || !are_further_values_passing(value)) return std::nullopt;
        return explain_threshold(*extreme, bisect_threshold({failing_value, value}));
      }
      if (!extreme) {
        if (context_.compute_max_relative_error(*experiment) < min_relative_error) return std::nullopt;
        extreme = experiment;
      }
      failing_value = value;
    }
    return std::nullopt;
  }

 private:
  std::optional<Experiment> run_with_value(double value) {
    Problem problem = context_.make_nominal_problem(1);
    problem.bodies = {{.mass = 1}, {.position = 1.3 * target_direction}};
    parameter_.set_value(problem, value);
    return context_.run_experiment(problem);
  }

  bool is_failing_value(double value) {
    const std::optional<Experiment> experiment = run_with_value(value);
    return experiment && experiment->has_failed();
  }

  /// Tests further values in the sweep's direction, because an imprecise kernel may pass once by chance.
  bool are_further_values_passing(double value) {
    for (const double factor : {1.37, 2.9, 5.3}) {
      if (is_failing_value(is_ascending_ ? value * factor : value / factor)) return false;
    }
    return true;
  }

  double bisect_threshold(Bracket bracket) {
    for (int iteration = 0; iteration < 12; ++iteration) {
      const double geometric_mean = std::sqrt(bracket.failing_value) * std::sqrt(bracket.passing_value);
      (is_failing_value(geometric_mean) ? bracket.failing_value : bracket.passing_value) = geometric_mean;
    }
    return bracket.passing_value;
  }

  /// The constant that, added to r^2, explains the acceleration of `extreme`, if it is consistent with the
  /// threshold.
  std::optional<double> estimate_added_constant(const Experiment& extreme, double threshold) const {
    constexpr FieldOutput output = FieldOutput::acceleration;
    if (!is_ascending_ || parameter_.quantity != SweptQuantity::distance) return std::nullopt;
    if (get_worst_output(extreme.result.comparison) != output) return std::nullopt;
    const Problem& problem = extreme.problem;
    const Vec3 reference = get_reference_output(context_.load_expected_values(problem)[1], output);
    const Vec3& offset = problem.bodies[1].position;
    const double distance_ratio = std::cbrt(norm(reference) / norm(extreme.get_field().acceleration[1]));
    const double constant = (dot(offset, offset) + problem.law.eps2) * (distance_ratio * distance_ratio - 1);
    // A clamp has no effect above its own value. An added constant matters up to a much larger distance.
    return constant > 0 && constant < threshold * threshold / 100 ? std::optional(constant) : std::nullopt;
  }

  std::string format_threshold_message(const Experiment& extreme, double threshold) const {
    if (const std::optional<double> constant = estimate_added_constant(extreme, threshold)) {
      return fmt::format("a constant of about {:.2g} is added to r^2, which is negligible only in some units",
                         *constant);
    }
    const std::string condition = fmt::format("the {} is {} {:.3g}", get_quantity_name(parameter_.quantity),
                                              is_ascending_ ? "below" : "above", threshold);
    const Comparison& comparison = extreme.result.comparison;
    if (!std::isfinite(comparison.error_ratio)) return "a term overflows or underflows when " + condition;
    if (comparison.worst_mismatch->actual == 0) return "a pair is cut off when " + condition;
    return fmt::format("the {} is clamped or distorted when {}",
                       get_worst_output(comparison) == FieldOutput::potential ? "potential" : "force",
                       condition);
  }

  /// `extreme` is the first experiment of the sweep.
  Explanation explain_threshold(const Experiment& extreme, double threshold) const {
    return make_explanation(FaultKind::threshold, format_threshold_message(extreme, threshold), {},
                            extreme.problem);
  }

  DiagnosisContext& context_;
  const SweepParameter& parameter_;
  bool is_ascending_;
};

}  // namespace

std::optional<Explanation> diagnose_threshold(DiagnosisContext& context) {
  for (const SweepParameter& parameter :
       list_sweep_parameters(get_coarsest_precision(context.get_contract()))) {
    for (const SweepDirection direction : {SweepDirection::ascending, SweepDirection::descending}) {
      if (auto explanation = ThresholdSearch(context, parameter, direction).run_sweep()) return explanation;
    }
  }
  return std::nullopt;
}

}  // namespace plumbline::properties::diagnostics
