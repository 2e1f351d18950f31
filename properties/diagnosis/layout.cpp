// Kernels that read or write their values at the wrong indices.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "properties/diagnosis/hypotheses.hpp"

namespace plumbline::properties::diagnostics {
namespace {

using Vectors = std::vector<Vec3>;
using ExpectedValues = std::vector<ExpectedValue>;

bool matches_expected(const Vec3& actual, const ExpectedValue& expected) {
  // Above the error of an imprecise rsqrt, and far below the difference of two bodies of a nominal problem.
  constexpr double relative_tolerance = 3e-4;
  return norm(compute_error(actual, expected.force.acceleration)) <
         relative_tolerance * norm(expected.magnitude.acceleration);
}

bool matches_all_expected(const Vectors& actual, const ExpectedValues& expected_values) {
  return std::ranges::all_of(expected_values, [&](const ExpectedValue& expected) {
    return matches_expected(actual[expected.body], expected);
  });
}

/// Interprets the memory of `stored` as a structure of arrays: all x, then all y, then all z.
Vectors reinterpret_as_soa(const Vectors& stored) {
  const std::size_t body_count = stored.size();
  Vectors vectors(body_count);
  for (std::size_t index = 0; index < 3 * body_count; ++index) {
    vectors[index % body_count][index / body_count] = stored[index / 3][index % 3];
  }
  return vectors;
}

/// The inverse of reinterpret_as_soa.
Vectors reinterpret_as_aos(const Vectors& stored) {
  const std::size_t body_count = stored.size();
  Vectors vectors(body_count);
  for (std::size_t index = 0; index < 3 * body_count; ++index) {
    vectors[index / 3][index % 3] = stored[index % body_count][index / body_count];
  }
  return vectors;
}

struct Transposition {
  Vectors (*reinterpret_vectors)(const Vectors&);
  const char* description;
};

constexpr std::array transpositions{
    Transposition{reinterpret_as_soa, "as all x, then all y, then all z; expected x, y, z of each body"},
    Transposition{reinterpret_as_aos, "as x, y, z of each body; expected all x, then all y, then all z"},
};

std::optional<std::string> detect_transposition(const DiagnosisContext& context, const Experiment& experiment,
                                                const ExpectedValues& expected_values) {
  const Vectors& actual = experiment.get_field().acceleration;
  Vectors positions(actual.size());
  std::ranges::transform(experiment.problem.bodies, positions.begin(), &Body::position);
  for (const auto& [reinterpret_vectors, description] : transpositions) {
    if (matches_all_expected(reinterpret_vectors(actual), expected_values)) {
      return fmt::format("the output is written {}", description);
    }
    Problem misread_problem = experiment.problem;
    const Vectors misread_positions = reinterpret_vectors(positions);
    for (std::size_t i = 0; i < positions.size(); ++i)
      misread_problem.bodies[i].position = misread_positions[i];
    const ExpectedValues misread_values = context.load_expected_values(misread_problem);
    if (matches_all_expected(actual, misread_values))
      return fmt::format("the positions are read {}", description);
    if (matches_all_expected(reinterpret_vectors(actual), misread_values)) {
      return fmt::format("the positions and the output are indexed {}", description);
    }
  }
  return std::nullopt;
}

std::optional<std::string> detect_axis_permutation(const Vectors& actual,
                                                   const ExpectedValues& expected_values) {
  for (std::string order = "xyz"; std::ranges::next_permutation(order).found;) {
    Vectors restored = actual;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) restored[i][order[axis] - 'x'] = actual[i][axis];
    }
    if (matches_all_expected(restored, expected_values)) {
      return fmt::format("the components are written in the order {}, {}, {}", order[0], order[1], order[2]);
    }
  }
  return std::nullopt;
}

std::optional<std::string> detect_body_permutation(const Vectors& actual,
                                                   const ExpectedValues& expected_values) {
  std::optional<std::string> message;
  std::vector<bool> is_matched(actual.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto match = std::ranges::find_if(expected_values, [&](const ExpectedValue& expected) {
      return !is_matched[expected.body] && matches_expected(actual[i], expected);
    });
    if (match == expected_values.end()) return std::nullopt;
    is_matched[match->body] = true;
    if (message || match->body == i) continue;
    message = fmt::format(
        "the results are right but in another order than the bodies: at N = {}, body {} gets that of body {}",
        actual.size(), i, match->body);
  }
  return message;
}

/// Whether each output includes the previous target's. The first target of each thread starts from zero, so
/// correct outputs are accepted too.
bool is_running_sum(const Vectors& actual, const ExpectedValues& expected_values) {
  return std::ranges::all_of(expected_values, [&](const ExpectedValue& expected) {
    const std::size_t i = expected.body;
    return matches_expected(actual[i], expected) ||
           (i > 0 && matches_expected(actual[i] - actual[i - 1], expected));
  });
}

}  // namespace

std::optional<Explanation> diagnose_wrong_layout(DiagnosisContext& context) {
  const auto experiment =
      context.run_experiment(context.make_representative_problem(context.choose_distinguishing_body_count()));
  if (!has_output(experiment)) return std::nullopt;
  const Vectors& actual = experiment->get_field().acceleration;
  const ExpectedValues expected_values = context.load_expected_values(experiment->problem);
  if (matches_all_expected(actual, expected_values)) return std::nullopt;
  if (is_running_sum(actual, expected_values)) {
    return make_explanation(FaultKind::stale_state,
                            "the sum is not set to zero between one target and the next", {},
                            experiment->problem);
  }
  std::optional<std::string> message = detect_axis_permutation(actual, expected_values);
  if (!message) message = detect_body_permutation(actual, expected_values);
  if (!message) message = detect_transposition(context, *experiment, expected_values);
  if (!message) return std::nullopt;
  return make_explanation(FaultKind::layout, *message, {}, experiment->problem);
}

std::optional<Explanation> diagnose_wrong_component(DiagnosisContext& context) {
  constexpr double min_relative_error = 0.01;
  const auto experiment =
      context.run_experiment(context.make_representative_problem(context.choose_distinguishing_body_count()));
  if (!has_output(experiment) || context.compute_max_relative_error(*experiment) < min_relative_error) {
    return std::nullopt;
  }
  const ExpectedValues expected_values = context.load_expected_values(experiment->problem);
  std::string wrong_axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool is_correct = std::ranges::all_of(expected_values, [&](const ExpectedValue& expected) {
      const Vec3 error = compute_output_error(experiment->get_field(), expected, FieldOutput::acceleration);
      return std::abs(error[axis]) <=
             experiment->result.evaluation.compute_acceleration_bound(expected)[axis];
    });
    if (!is_correct) wrong_axes += "xyz"[axis];
  }
  if (wrong_axes.empty() || wrong_axes.size() == 3) return std::nullopt;
  const std::string message =
      wrong_axes.size() == 1
          ? fmt::format("only the {} component is wrong", wrong_axes)
          : fmt::format("only the {} and {} components are wrong", wrong_axes[0], wrong_axes[1]);
  return make_explanation(FaultKind::component, message, {}, experiment->problem);
}

}  // namespace plumbline::properties::diagnostics
