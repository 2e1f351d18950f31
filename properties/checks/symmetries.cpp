// Metamorphic relations between the fields of a problem and of transformed copies. Rounding a transformed
// problem changes its exact field slightly, so each relation is tested on the kernel's errors with respect to
// the oracle rather than on its outputs.
#include <array>
#include <cmath>

#include "properties/checks/checks.hpp"
#include "properties/checks/generated_problems.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {
namespace {

using Matrix = std::array<Vec3, 3>;  // Row-major.

constexpr Matrix make_scaling_matrix(double factor) {
  return {Vec3{factor, 0, 0}, Vec3{0, factor, 0}, Vec3{0, 0, factor}};
}

Vec3 operator*(const Matrix& matrix, const Vec3& vector) {
  return {dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)};
}

/// A problem whose field, multiplied by `inverse`, is one summand of the original problem's field.
struct TransformedProblem {
  Problem problem;
  Matrix inverse = make_scaling_matrix(1);
  std::vector<std::size_t>
      new_indices;  ///< The index in `problem` of each original body; empty if unchanged.
};

struct FieldErrors {
  std::vector<ExpectedValue> expected_values;
  Evaluation evaluation;

  Vec3 compute_error(std::size_t index) const {
    return properties::compute_error(evaluation.field.acceleration[index],
                                     expected_values[index].force.acceleration);
  }
  Vec3 compute_bound(std::size_t index) const {
    return evaluation.compute_acceleration_bound(expected_values[index]);
  }
};

std::optional<FieldErrors> measure_field_errors(CheckContext& context, const Problem& problem) {
  std::optional<Evaluation> evaluation = context.evaluate_field(problem);
  if (!evaluation) return std::nullopt;
  FieldErrors errors{context.get_expected_field(problem), std::move(*evaluation)};
  if (errors.expected_values.size() != problem.bodies.size()) {
    context.skip_check("the contract's smallest N is too large for the oracle to evaluate every body");
  }
  return errors;
}

/// Requires that the field of `original` equals the sum of the inverse-transformed fields of `summands`.
void expect_field_sum(CheckContext& context, const Problem& original,
                      std::vector<TransformedProblem> summands) {
  const Precision precision = get_working_precision(context.get_contract());
  for (TransformedProblem& summand : summands) {
    summand.problem.bodies = round_to_precision(summand.problem.bodies, precision);
    summand.problem.law = round_to_precision(summand.problem.law, precision);
    if (!context.get_domain().contains_problem(summand.problem)) return context.count_excluded_case();
  }
  const std::optional<FieldErrors> original_errors = measure_field_errors(context, original);
  if (!original_errors) return;
  const std::size_t body_count = original.bodies.size();
  std::vector<Vec3> error_sums(body_count);
  std::vector<Vec3> bound_sums(body_count);
  for (const TransformedProblem& summand : summands) {
    const std::optional<FieldErrors> errors = measure_field_errors(context, summand.problem);
    if (!errors) return;
    const Matrix abs_inverse{abs_components(summand.inverse[0]), abs_components(summand.inverse[1]),
                             abs_components(summand.inverse[2])};
    for (std::size_t i = 0; i < body_count; ++i) {
      const std::size_t new_index = summand.new_indices.empty() ? i : summand.new_indices[i];
      error_sums[i] += summand.inverse * errors->compute_error(new_index);
      bound_sums[i] += abs_inverse * errors->compute_bound(new_index);
    }
  }
  Comparison comparison;
  for (std::size_t i = 0; i < body_count; ++i) {
    const auto& reference = original_errors->expected_values[i].force.acceleration;
    const Vec3& error = error_sums[i];
    comparison.add("a", i, {reference.x + error.x, reference.y + error.y, reference.z + error.z},
                   original_errors->evaluation.field.acceleration[i],
                   original_errors->compute_bound(i) + bound_sums[i]);
  }
  context.record_comparison(comparison, original);
}

/// The determinant is 1 or -1 with equal probability.
Matrix sample_orthogonal_matrix(Random& random) {
  const Vec3 first_row = random.sample_unit_vector();
  const Vec3 normal = cross(first_row, random.sample_unit_vector());
  const Vec3 second_row = 1 / norm(normal) * normal;
  return {first_row, second_row, (random.sample_index(2) == 0 ? 1.0 : -1.0) * cross(first_row, second_row)};
}

}  // namespace

void check_permutation(CheckContext& context) {
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    TransformedProblem permuted{.problem = problem,
                                .new_indices = random.sample_permutation(problem.bodies.size())};
    for (std::size_t i = 0; i < problem.bodies.size(); ++i) {
      permuted.problem.bodies[permuted.new_indices[i]] = problem.bodies[i];
    }
    expect_field_sum(context, problem, {permuted});
  });
}

void check_translation(CheckContext& context) {
  const int max_exponent = get_working_precision(context.get_contract()) == Precision::f32 ? 6 : 12;
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    const double distance = random.sample_log_uniform(-2, max_exponent);
    expect_field_sum(context, problem,
                     {{translate_problem(problem, distance * random.sample_unit_vector())}});
  });
}

void check_rotation(CheckContext& context) {
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    const Matrix rotation = sample_orthogonal_matrix(random);
    TransformedProblem transformed{.problem = problem};
    for (Body& body : transformed.problem.bodies) body.position = rotation * body.position;
    for (std::size_t row = 0; row < 3; ++row) {
      transformed.inverse[row] = {rotation[0][row], rotation[1][row], rotation[2][row]};
    }
    expect_field_sum(context, problem, {transformed});
  });
}

void check_scaling(CheckContext& context) {
  const Contract& contract = context.get_contract();
  const int max_exponent = get_coarsest_precision(contract) == Precision::f32 ? 6 : 16;
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    const double length_factor =
        contract.fixed_eps2.value_or(0) > 0 ? 1 : random.sample_log_uniform(-max_exponent / 2, max_exponent);
    const double mass_factor =
        contract.fixed_mass ? 1 : random.sample_log_uniform(-2 * max_exponent, 2 * max_exponent);
    const double g_factor = contract.fixed_g ? 1 : random.sample_log_uniform(-max_exponent, max_exponent);
    TransformedProblem transformed{
        scale_problem(problem, length_factor, mass_factor),
        make_scaling_matrix(length_factor * length_factor / (mass_factor * g_factor))};
    transformed.problem.law.g *= g_factor;
    if (transformed.problem == problem)
      context.skip_check("the contract declares fixed_G, fixed_eps2 and fixed_mass");
    expect_field_sum(context, problem, {transformed});
  });
}

void check_superposition(CheckContext& context) {
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    std::vector<TransformedProblem> summands(2, {problem});
    for (std::size_t i = 0; i < problem.bodies.size(); ++i) {
      const double mass_fraction = context.get_domain().allows_massless() ? random.sample_index(3) / 2.0
                                                                          : random.sample_uniform(0.25, 0.75);
      summands[0].problem.bodies[i].mass *= mass_fraction;
      summands[1].problem.bodies[i].mass *= 1 - mass_fraction;
    }
    expect_field_sum(context, problem, summands);
  });
}

void check_massless_body(CheckContext& context) {
  check_generated_problems(context, [&](const Problem& problem, Random& random) {
    const std::size_t body_count = problem.bodies.size();
    const std::size_t insertion_index = random.sample_index(body_count + 1);
    Bodies tracers(context.get_domain().round_body_count(body_count + 1) - body_count);
    if (tracers.empty()) return context.count_excluded_case();
    for (Body& tracer : tracers) {
      const Vec3 neighbor_position = problem.bodies[random.sample_index(body_count)].position;
      tracer.position = neighbor_position + random.sample_unit_ball();
    }
    TransformedProblem extended{.problem = problem};
    for (std::size_t i = 0; i < body_count; ++i) {
      extended.new_indices.push_back(i < insertion_index ? i : i + tracers.size());
    }
    Bodies& bodies = extended.problem.bodies;
    bodies.insert_range(bodies.begin() + static_cast<std::ptrdiff_t>(insertion_index), tracers);
    expect_field_sum(context, problem, {extended});
  });
}

}  // namespace plumbline::properties::checks
